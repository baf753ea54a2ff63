package dev.wdproxy.distribution.differential;

import dev.wdproxy.distribution.harness.HiveRelease;
import dev.wdproxy.distribution.harness.RealMetastore;
import dev.wdproxy.distribution.harness.Tables;
import dev.wdproxy.distribution.harness.ThriftClient;
import dev.wdproxy.spi.operation.Kind;
import dev.wdproxy.spi.operation.Operation;
import dev.wdproxy.testkit.sample.RawClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.metastore.api.Catalog;
import org.apache.hadoop.hive.metastore.api.CreateCatalogRequest;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TException;
import org.apache.thrift.transport.TTransportException;

/**
 * One of two real metastores that get the same calls, and so should stay the same. It holds sales.customers, and
 * sales.orders with the partitions a and b. Where there are catalogs, "other" has a sales.orders too.
 */
final class Twin implements AutoCloseable {
    /** Hive would try a call that its database rejects for twenty seconds. */
    private static final Map<String, String> SETTINGS =
            Map.of("hive.hmshandler.retry.attempts", "1", "hive.hmshandler.retry.interval", "1ms");

    /** Stands for a twin's own folder, in calls and in answers. */
    static final String FOLDER = "$TWIN";

    final RealMetastore metastore;
    private final ReleaseStructs structs;
    private final Path folder;
    private int port;
    private RawClient client;

    Twin(HiveRelease release, ReleaseStructs structs, Path folder) throws Exception {
        this.structs = structs;
        this.folder = folder;
        // So that a transaction left open fails the test in good time.
        Files.writeString(Files.createDirectories(folder).resolve("derby.properties"), "derby.locks.waitTimeout=10");
        metastore = RealMetastore.start(release, folder, SETTINGS);
        port = metastore.port();
    }

    void callThrough(int proxyPort) {
        port = proxyPort;
    }

    /** A direct call carries its names in the form that wd gives them. */
    Answer call(Operation operation, Value call) throws TException {
        boolean isDirect = port == metastore.port();
        byte[] arguments =
                call.bytes(value -> (isDirect ? value.canonicalText() : value.text).replace(FOLDER, folder.toString()));
        if (client == null) {
            client = new RawClient(port);
        }
        try {
            return Answer.of(operation, client.call(operation.name(), arguments), structs, folder.toString());
        } catch (TException e) {
            // After a failure, Hive may close the connection or leave a transaction open on it. wd must not.
            if (isDirect || e instanceof TTransportException) {
                disconnect();
            }
            return Answer.of(e);
        } finally {
            if (operation.kind() == Kind.SESSION) {
                disconnect();
            }
        }
    }

    /** Makes, past wd, whichever of the objects are missing or altered. */
    void restore() throws TException {
        try (ThriftClient direct = ThriftClient.connect(metastore.port())) {
            restore(direct, null);
            if (metastore.release() != HiveRelease.V2_3) {
                if (!direct.get_catalogs().getNames().contains("other")) {
                    direct.create_catalog(new CreateCatalogRequest(
                            new Catalog("other", folder.resolve("other").toUri().toString())));
                }
                restore(direct, "other");
            }
        }
    }

    private static void restore(ThriftClient direct, String catalog) throws TException {
        String marker = catalog == null ? "" : "@" + catalog + "#";
        String sales = marker + "sales";
        if (direct.get_databases(sales).isEmpty()) {
            Database database = new Database("sales", null, null, Map.of());
            database.setCatalogName(catalog);
            direct.create_database(database);
        }
        List<String> tables = direct.get_all_tables(sales);
        for (String name : catalog == null ? List.of("orders", "customers") : List.of("orders")) {
            boolean exists = tables.contains(name);
            boolean altered = exists
                    && !"alice"
                            .equals(direct.get_table_req(request(catalog, name))
                                    .getTable()
                                    .getOwner());
            if (altered) {
                direct.drop_table(sales, name, false);
            }
            if (altered || !exists) {
                Table table = Tables.partitioned("sales", name);
                table.setCatName(catalog);
                if (name.equals("customers")) {
                    table.getPartitionKeys().clear();
                }
                direct.create_table(table);
            }
        }
        List<String> partitions = direct.get_partition_names(sales, "orders", (short) -1);
        for (String value : List.of("a", "b")) {
            if (catalog == null && !partitions.contains("p=" + value)) {
                direct.append_partition(sales, "orders", List.of(value));
            }
        }
    }

    private static GetTableRequest request(String catalog, String table) {
        GetTableRequest request = new GetTableRequest("sales", table);
        request.setCatName(catalog);
        return request;
    }

    private void disconnect() {
        if (client != null) {
            client.close();
            client = null;
        }
    }

    @Override
    public void close() {
        disconnect();
        metastore.close();
    }
}
