package dev.wdproxy.distribution.clients;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wdproxy.distribution.harness.HiveRelease;
import dev.wdproxy.distribution.harness.Processes;
import dev.wdproxy.distribution.harness.SqlSession;
import dev.wdproxy.distribution.harness.Tables;
import dev.wdproxy.distribution.harness.ThriftClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.condition.OS;

/** One client's JVM, which each test points at a new database. What it writes is checked on the owner, past wd. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ClientSuite {
    static final String EACH_ROLE = "dev.wdproxy.distribution.clients.Route#eachRole";
    static final String PREFIXED = "dev.wdproxy.distribution.clients.Route#prefixed";

    Estate estate;
    SqlSession client;

    /** The test's database, as the client calls it and as its owner does. */
    String db;

    String ownName;

    private Route route;

    abstract SqlSession startClient() throws Exception;

    @BeforeAll
    void start() throws Exception {
        estate = Estate.shared();
        client = startClient();
    }

    @AfterAll
    void stop() throws Exception {
        try (SqlSession ending = client) {
            if (ending != null && OS.LINUX.isCurrentOs()) {
                assertThat(Processes.listeners(Processes.tree(ending.process())))
                        .isNotEmpty()
                        .allMatch(listener -> listener.getAddress().isLoopbackAddress());
            }
        }
    }

    void take(Route next) throws Exception {
        newDatabase(next);
        connectThroughWd();
    }

    void newDatabase(Route next) throws TException {
        route = next;
        ownName = estate.createDatabase(route.owner());
        db = route.name(ownName);
    }

    /**
     * A new database whose own name the primary has too. Each has a table t, with the one row (1, owner) or (2,
     * primary). They have the same columns, so that an engine would take one for the other without complaint.
     */
    void newDatabaseWithANamesake(Route next) throws Exception {
        newDatabase(next);
        estate.createDatabase(route.primary(), ownName);
        createTable(route.owner(), Map.of("owner", 1));
        createTable(route.primary(), Map.of("primary", 2));
    }

    /** Creates t directly, with one row in each partition. */
    void createTable(HiveRelease metastore, Map<String, Integer> idByPartition) throws Exception {
        Path rows = estate.folder("rows");
        Table table = Tables.partitioned(ownName, "t");
        table.getSd().setLocation(Files.createDirectories(rows).toUri().toString());
        try (ThriftClient direct = estate.direct(metastore)) {
            direct.create_table(table);
            for (Map.Entry<String, Integer> row : idByPartition.entrySet()) {
                Path partition = Files.createDirectories(rows.resolve("p=" + row.getKey()));
                Files.writeString(partition.resolve("rows"), row.getValue() + "\n");
                direct.append_partition(ownName, "t", List.of(row.getKey()));
            }
        }
    }

    void connectThroughWd() throws Exception {
        client.connect(estate.wd(route.primary()).uri());
    }

    void connectToTheOwner() throws Exception {
        client.connect(estate.metastore(route.owner()).uri());
    }

    /** Runs a statement in which $db stands for the test's database, and $own for its owner's name for it. */
    List<String> run(String statement) throws Exception {
        return client.sql(statement.replace("$db", db).replace("$own", ownName));
    }

    List<String> storedDatabases() throws TException {
        try (ThriftClient direct = estate.direct(route.owner())) {
            return direct.get_all_databases();
        }
    }

    List<String> storedTables() throws TException {
        try (ThriftClient direct = estate.direct(route.owner())) {
            return direct.get_all_tables(ownName);
        }
    }

    Table storedTable(String name) throws TException {
        try (ThriftClient direct = estate.direct(route.owner())) {
            return direct.get_table_req(new GetTableRequest(ownName, name)).getTable();
        }
    }

    List<String> storedPartitions(String table) throws TException {
        try (ThriftClient direct = estate.direct(route.owner())) {
            return direct.get_partition_names(ownName, table, (short) -1);
        }
    }
}
