package dev.wdproxy.runtime.location;

import com.google.common.collect.Lists;
import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.Chain;
import dev.wdproxy.spi.Change;
import dev.wdproxy.spi.RawStruct;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.Target;
import dev.wdproxy.spi.connect.Feature;
import dev.wdproxy.spi.operation.Operations;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.hive.metastore.api.DropPartitionsExpr;
import org.apache.hadoop.hive.metastore.api.GetCatalogRequest;
import org.apache.hadoop.hive.metastore.api.GetDatabaseRequest;
import org.apache.hadoop.hive.metastore.api.GetTablesRequest;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.PartitionsByExprRequest;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_partitions_by_expr_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_partitions_by_names_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_table_objects_by_name_req_args;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TType;

/**
 * Reads the current state of what a call will change, as the caller and bypassing caches. Serves one call, on one
 * thread.
 */
final class CurrentMetadata {
    /** Hive's own batch size, which a server's limit on partitions in a request is therefore likely to allow. */
    private static final int PARTITION_BATCH_SIZE = 300;

    private final Call call;
    private final Chain chain;
    private final Map<String, List<String>> databases = new HashMap<>();

    CurrentMetadata(Call call, Chain chain) {
        this.call = call.authoritative();
        this.chain = chain;
    }

    private Iface client() {
        return chain.client(call);
    }

    /** Makes a call whose reply may be large, so that its structs can be decoded one at a time. */
    private Reply read(TBase<?, ?> arguments) throws TException {
        return chain.proceed(call.withArguments(arguments));
    }

    private static <T> Optional<T> ifExists(Read<T> read) throws TException {
        try {
            return Optional.of(read.get());
        } catch (NoSuchObjectException e) {
            // The client's call goes on, and gets the metastore's own error.
            return Optional.empty();
        }
    }

    /**
     * True if the server turns managed tables into external ones that purge, and has a second warehouse, as Hive 4
     * does.
     */
    boolean translatesTables() throws TException {
        return chain.abilities(call).has(Feature.TABLE_TRANSLATION);
    }

    /** The locations of a database. Empty if the database does not exist. */
    List<String> locationsOf(Target database) throws TException {
        String name = call.markedDatabase(database);
        List<String> locations = databases.get(name);
        if (locations == null) {
            String catalog = call.namesCatalog()
                    ? database.catalog()
                    : chain.abilities(call).defaultCatalog();
            GetDatabaseRequest raw = FolderScanner.rawRequest(catalog, database.database());
            locations = ifExists(() -> Layout.locationsOf(
                            translatesTables() ? client().get_database_req(raw) : client().get_database(name)))
                    .orElse(List.of());
            databases.put(name, locations);
        }
        return locations;
    }

    Optional<String> locationOfCatalog(String name) throws TException {
        return ifExists(() ->
                client().get_catalog(new GetCatalogRequest(name)).getCatalog().getLocationUri());
    }

    Optional<Table> table(Target name) throws TException {
        return name.table() == null
                ? Optional.empty()
                : ifExists(() -> client().get_table_req(call.tableRequest(name)).getTable());
    }

    void forEachTable(Target database, Change<Table> visitor) throws TException {
        for (List<String> names : Lists.partition(
                client().get_all_tables(call.markedDatabase(database)), FolderScanner.TABLE_BATCH_SIZE)) {
            GetTablesRequest request = FolderScanner.request(database.database(), names);
            request.setCatName(call.namesCatalog() ? database.catalog() : null);
            Reply unused = read(new get_table_objects_by_name_req_args(request)).edit(Table.class, visitor);
        }
    }

    Optional<Partition> partition(Target table, List<String> values) throws TException {
        return ifExists(() -> client().get_partition(call.markedDatabase(table), table.table(), values));
    }

    Optional<Partition> partition(Target table, String name) throws TException {
        return ifExists(() -> client().get_partition_by_name(call.markedDatabase(table), table.table(), name));
    }

    void forEachPartition(Target table, Change<Partition> visitor) throws TException {
        forEachPartition(
                table, client().get_partition_names(call.markedDatabase(table), table.table(), (short) -1), visitor);
    }

    void forEachPartition(Target table, List<String> names, Change<Partition> visitor) throws TException {
        for (List<String> batch : Lists.partition(names, PARTITION_BATCH_SIZE)) {
            Reply unused = read(new get_partitions_by_names_args(call.markedDatabase(table), table.table(), batch))
                    .edit(Partition.class, visitor);
        }
    }

    /** Visits the partitions that match the filters, or all partitions if the metastore cannot evaluate a filter. */
    void forEachMatch(Target table, List<DropPartitionsExpr> filters, Change<Partition> visitor) throws TException {
        for (DropPartitionsExpr filter : filters) {
            PartitionsByExprRequest request =
                    new PartitionsByExprRequest(table.database(), table.table(), filter.bufferForExpr());
            request.setCatName(call.namesCatalog() ? table.catalog() : null);
            Reply matches;
            try {
                matches = read(new get_partitions_by_expr_args(request));
            } catch (MetaException | CallRefusedException | TApplicationException unsupported) {
                forEachPartition(table, visitor);
                return;
            }
            Reply unused = matches.edit(Partition.class, visitor);
        }
    }

    /** The Hive 2 index tables of a table. The call is built as a raw struct, because Hive 4's classes lack it. */
    List<Target> indexTablesOf(Target table) throws TException {
        RawStruct arguments = call.raw()
                .blank()
                .with(1, TType.STRING, out -> out.writeString(table.database()))
                .with(2, TType.STRING, out -> out.writeString(table.table()))
                .with(3, TType.I16, out -> out.writeI16((short) -1));
        try {
            return chain.proceed(call.withArguments(Operations.named("get_indexes"), arguments)).targets().stream()
                    .filter(other -> other.table() != null && !other.table().equals(table.table()))
                    .map(other -> FolderScanner.tableOf(table, String.valueOf(other.table())))
                    .toList();
        } catch (NoSuchObjectException | TApplicationException | CallRefusedException withoutIndexes) {
            return List.of();
        }
    }

    @FunctionalInterface
    private interface Read<T> {
        T get() throws TException;
    }
}
