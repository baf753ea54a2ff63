package dev.wdproxy.distribution.clients;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wdproxy.distribution.harness.Processes;
import dev.wdproxy.distribution.harness.SqlSession;
import dev.wdproxy.distribution.harness.ThriftClient;
import java.util.List;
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
        client.connect(estate.wd(next.primary()).uri());
    }

    void newDatabase(Route next) throws TException {
        route = next;
        ownName = estate.createDatabase(route.owner());
        db = route.name(ownName);
    }

    /** Runs a statement in which $db stands for the test's database. */
    List<String> run(String statement) throws Exception {
        return client.sql(statement.replace("$db", db));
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
