package dev.wdproxy.distribution.clients;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wdproxy.distribution.harness.Clients;
import dev.wdproxy.distribution.harness.SqlSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Flink's Hive catalog, with tables of Flink's own connectors and with Hive's. */
@Tag("full")
class FlinkIT extends ClientSuite {
    @Override
    SqlSession startClient() throws Exception {
        return Clients.flink(estate.folder("flink"));
    }

    @ParameterizedTest
    @MethodSource(EACH_ROLE)
    void keepsItsOwnTablesAndFunctions(Route route) throws Exception {
        take(route);
        assertThat(run("SHOW DATABASES")).contains(db);
        run("USE $db");
        run("CREATE TABLE t (id INT) WITH ('connector' = 'datagen')");
        run("ALTER TABLE t SET ('number-of-rows' = '3')");
        run("ALTER TABLE t RENAME TO u");
        assertThat(run("SHOW TABLES")).containsExactly("u");
        assertThat(run("DESCRIBE u")).singleElement().asString().startsWith("id, INT");
        assertThat(storedTable("u").getParameters()).containsEntry("flink.number-of-rows", "3");

        run("CREATE FUNCTION f AS 'example.Udf'");
        assertThat(run("SHOW USER FUNCTIONS")).containsExactly("f");
        run("DROP FUNCTION f");
        run("DROP TABLE u");
        assertThat(storedTables()).isEmpty();
    }

    @ParameterizedTest
    @MethodSource(EACH_ROLE)
    void managesHiveTables(Route route) throws Exception {
        take(route);
        run("CREATE TABLE $db.t (id INT, p STRING) PARTITIONED BY (p) WITH ('connector' = 'hive')");
        run("ALTER TABLE $db.t ADD PARTITION (p = 'a') PARTITION (p = 'b')");
        assertThat(run("SHOW PARTITIONS $db.t")).containsExactly("p=a", "p=b");
        run("ALTER TABLE $db.t DROP PARTITION (p = 'a')");
        assertThat(storedPartitions("t")).containsExactly("p=b");

        run("DROP TABLE $db.t");
        assertThat(storedTables()).isEmpty();
    }
}
