package dev.wdproxy.distribution.conformance;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.wdproxy.distribution.harness.Folders;
import dev.wdproxy.distribution.harness.Installation;
import dev.wdproxy.distribution.harness.RealMetastore;
import dev.wdproxy.distribution.harness.RunningWd;
import dev.wdproxy.distribution.harness.Tables;
import dev.wdproxy.distribution.harness.ThriftClient;
import dev.wdproxy.distribution.harness.WdConfig;
import dev.wdproxy.testkit.glue.FakeGlue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.PrincipalType;
import org.apache.hadoop.hive.metastore.api.Table;

/** The metastores, and a packaged wd for each primary. Each starts when it is first needed, and serves every cell. */
final class Lake implements AutoCloseable {
    final Path home;

    private final Installation installation;
    private final FakeGlue glue = new FakeGlue();
    private final Map<Store, RealMetastore> metastores = new EnumMap<>(Store.class);
    private final Map<Store, RunningWd> proxies = new EnumMap<>(Store.class);

    Lake(Path home) throws Exception {
        this.home = Folders.recreate(home).toRealPath();
        installation = Installation.unpack(home);
        glue.direct("CreateDatabase", "{'DatabaseInput': {'Name': 'default'}}");
    }

    Path warehouse(Store store) {
        return home.resolve(store.id()).resolve("warehouse");
    }

    String uri(Route route) throws Exception {
        return route.isDirect()
                ? metastore(route.owner()).uri()
                : wd(route.primary()).uri();
    }

    /** Creates an empty database, past wd. */
    void createDatabase(Store owner, String name) throws Exception {
        if (owner == Store.GLUE) {
            glue.direct("CreateDatabase", "{'DatabaseInput': {'Name': '%s'}}".formatted(name));
            Files.createDirectories(warehouse(owner).resolve(name + ".db"));
            return;
        }
        Database database = new Database(name, null, null, Map.of());
        database.setOwnerName(System.getProperty("user.name"));
        database.setOwnerType(PrincipalType.USER);
        try (ThriftClient direct = direct(owner)) {
            direct.create_database(database);
        }
    }

    /** Creates a database with these tables. Each has the commonest columns of the scripts, and a row that they never write. */
    void createNamesakes(Store primary, String database, List<String> tables) throws Exception {
        createDatabase(primary, database);
        try (ThriftClient direct = direct(primary)) {
            for (String name : tables) {
                Table table = Tables.partitioned(database, name);
                table.setPartitionKeys(List.of());
                table.getSd().addToCols(new FieldSchema("s", "string", null));
                table.getSd().addToCols(new FieldSchema("p", "string", null));
                direct.create_table(table);
                Path folder = warehouse(primary).resolve(database + ".db").resolve(name);
                Files.writeString(folder.resolve("rows"), "99\1namesake\1namesake\n");
            }
        }
    }

    /** All that a metastore holds of the databases whose names start so, read past wd. */
    List<Object> metadata(Store owner, String stem) throws Exception {
        return owner == Store.GLUE ? glueMetadata(stem) : hiveMetadata(owner, stem);
    }

    @Override
    public void close() {
        proxies.values().forEach(RunningWd::close);
        metastores.values().forEach(RealMetastore::close);
        glue.close();
    }

    private List<Object> hiveMetadata(Store owner, String stem) throws Exception {
        List<Object> all = new ArrayList<>();
        try (ThriftClient direct = direct(owner)) {
            for (String database : direct.get_databases(stem + "*")) {
                all.add(direct.get_database(database));
                all.add(direct.get_functions(database, "*"));
                for (String name : direct.get_all_tables(database)) {
                    Table table = direct.get_table_req(new GetTableRequest(database, name))
                            .getTable();
                    all.add(table);
                    if (table.getPartitionKeysSize() > 0) {
                        all.addAll(direct.get_partitions(database, name, (short) -1));
                    }
                }
            }
        }
        return all;
    }

    private List<Object> glueMetadata(String stem) throws IOException {
        List<Object> all = new ArrayList<>();
        for (JsonNode database : pages("GetDatabases", "DatabaseList", "'CatalogId': ''")) {
            if (database.path("Name").asText().startsWith(stem)) {
                String where = "'DatabaseName': " + database.path("Name");
                all.add(database);
                all.addAll(pages("GetUserDefinedFunctions", "UserDefinedFunctions", where));
                for (JsonNode table : pages("GetTables", "TableList", where)) {
                    // No client of wd sees the number of a table's version.
                    all.add(((ObjectNode) table).without("VersionId"));
                    all.addAll(pages("GetPartitions", "Partitions", where + ", 'TableName': " + table.path("Name")));
                }
            }
        }
        return all;
    }

    private List<JsonNode> pages(String action, String list, String fields) throws IOException {
        List<JsonNode> all = new ArrayList<>();
        String token = "";
        do {
            JsonNode page = glue.direct(action, "{" + fields + token + "}");
            page.path(list).forEach(all::add);
            token = page.has("NextToken") ? ", 'NextToken': " + page.get("NextToken") : "";
        } while (!token.isEmpty());
        return all;
    }

    private ThriftClient direct(Store store) throws Exception {
        return ThriftClient.connect(metastore(store).port());
    }

    private synchronized RealMetastore metastore(Store store) throws Exception {
        if (!metastores.containsKey(store)) {
            Map<String, String> settings = Map.of(
                    // Hive 4's EXPORT reads the id of the last event.
                    "hive.metastore.event.db.notification.api.auth",
                    "false",
                    "hive.users.in.admin.role",
                    System.getProperty("user.name"));
            metastores.put(store, RealMetastore.start(store.release, home.resolve(store.id()), settings));
        }
        return metastores.get(store);
    }

    private synchronized RunningWd wd(Store primary) throws Exception {
        if (!proxies.containsKey(primary)) {
            List<String> federated = new ArrayList<>();
            for (Route route : Route.ALL) {
                if (route.primary() == primary && route.isPrefixed()) {
                    federated.add(entry(route.owner()));
                }
            }
            WdConfig config = WdConfig.write(
                    home.resolve("wd-" + primary.id()),
                    // A busy machine must not make a listing partial.
                    "database-resolution: PREFIXED\nfan-out-timeout: 2m\non-unreachable: fail",
                    "primary-meta-store: %s\nfederated-meta-stores: %s\n".formatted(entry(primary), federated));
            String options = Stream.concat(
                            Stream.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"),
                            FakeGlue.sdkProperties().entrySet().stream().map(property -> "-D" + property))
                    .collect(Collectors.joining(" "));
            proxies.put(primary, installation.serve(config, options));
        }
        return proxies.get(primary);
    }

    private String entry(Store store) throws Exception {
        String way = store == Store.GLUE
                ? ("glue-config: %s, glue-managed-files: delete, glue-locations: ['file:%s'],"
                                + " configuration-properties: {hive.metastore.warehouse.dir: 'file:%s'}")
                        .formatted(glue.config(), home, warehouse(store))
                : "remote-meta-store-uris: '%s'".formatted(metastore(store).uri());
        return "{name: %s, access-control-type: READ_AND_WRITE_AND_CREATE, %s}".formatted(store.id(), way);
    }
}
