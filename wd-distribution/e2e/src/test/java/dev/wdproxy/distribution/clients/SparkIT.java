package dev.wdproxy.distribution.clients;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import dev.wdproxy.distribution.harness.HiveRelease;
import dev.wdproxy.distribution.harness.RunningWd;
import dev.wdproxy.distribution.harness.Spark;
import dev.wdproxy.distribution.harness.SqlSession;
import java.io.InputStream;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Spark with its Hive client and with Iceberg. One wd, on a Hive 4 primary, is the representative part. */
class SparkIT extends ClientSuite {
    private static final HiveRelease USUAL_PRIMARY = HiveRelease.V4_0;

    @Override
    SqlSession startClient() throws Exception {
        return Spark.start(estate.wd(USUAL_PRIMARY).uri(), estate.folder("spark"));
    }

    static Stream<Route> usualRoutes() {
        return Route.through(USUAL_PRIMARY);
    }

    static Stream<Route> otherRoutes() {
        return Route.eachRole().filter(route -> route.primary() != USUAL_PRIMARY);
    }

    @ParameterizedTest
    @MethodSource("usualRoutes")
    void managesHiveTables(Route route) throws Exception {
        take(route);
        assertThat(run("SHOW DATABASES LIKE '$db'")).containsExactly(db);
        run("CREATE TABLE $db.t (id INT) PARTITIONED BY (p STRING) STORED AS PARQUET");
        run("ALTER TABLE $db.t ADD PARTITION (p = 'b') PARTITION (p = 'c')");
        run("INSERT INTO $db.t PARTITION (p = 'a') VALUES (1), (2)");
        assertThat(run("SHOW TABLES IN $db")).containsExactly(db + ", t, false");
        assertThat(run("SELECT * FROM $db.t WHERE p = 'a'")).containsExactlyInAnyOrder("1, a", "2, a");

        run("ALTER TABLE $db.t SET TBLPROPERTIES ('k' = 'v')");
        run("ALTER TABLE $db.t PARTITION (p = 'c') RENAME TO PARTITION (p = 'd')");
        run("ALTER TABLE $db.t DROP PARTITION (p = 'b')");
        assertThat(storedTable("t").getParameters()).containsEntry("k", "v");
        assertThat(storedPartitions("t")).containsExactly("p=a", "p=d");

        run("DROP TABLE $db.t");
        assertThat(storedTables()).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("usualRoutes")
    void managesIcebergTables(Route route) throws Exception {
        take(route);
        assertThat(run("SHOW NAMESPACES IN ice LIKE '$db'")).containsExactly(db);
        run("CREATE TABLE ice.$db.t (id INT, p STRING) USING iceberg PARTITIONED BY (p)");
        run("INSERT INTO ice.$db.t VALUES (1, 'a'), (2, 'b')");
        run("ALTER TABLE ice.$db.t ADD COLUMN note STRING");
        assertThat(run("SHOW TABLES IN ice.$db")).containsExactly(db + ", t, false");
        assertThat(run("SELECT * FROM ice.$db.t WHERE p = 'a'")).containsExactly("1, a, null");
        assertThat(storedTable("t").getParameters()).containsEntry("snapshot-count", "1");

        run("DROP TABLE ice.$db.t");
        assertThat(storedTables()).isEmpty();
    }

    @Test
    void anIcebergInsertIntoAReadOnlyMetastoreAsksForOneLockAnAttemptAndSaysWhy() throws Exception {
        take(new Route(USUAL_PRIMARY, HiveRelease.V3_1));
        run("CREATE TABLE ice.$db.t (id INT) USING iceberg");
        try (RunningWd wd = estate.startWd(USUAL_PRIMARY, Estate.READ_ONLY)) {
            client.connect(wd.uri());

            assertThatThrownBy(() -> run("INSERT INTO ice.$db.t VALUES (1)")).hasMessageContaining("is read-only");

            String port =
                    wd.process().awaitLog(Pattern.compile("HTTP port (\\d+)")).group(1);
            try (InputStream metrics =
                    URI.create("http://127.0.0.1:" + port + "/metrics").toURL().openStream()) {
                // Iceberg makes five attempts to commit.
                assertThat(new String(metrics.readAllBytes(), UTF_8).lines())
                        .filteredOn(line -> line.startsWith("wd_calls_total") && line.contains("\"lock\""))
                        .filteredOn(line -> !line.endsWith(" 0.0"))
                        .singleElement(STRING)
                        .endsWith(" 5.0");
            }
            assertThat(run("SELECT * FROM ice.$db.t")).isEmpty();
            connectThroughWd();
        }
    }

    @Test
    void joinsAllThreeReleasesThroughOneEndpoint() throws Exception {
        List<String> tables = new ArrayList<>();
        for (Route route : usualRoutes().toList()) {
            take(route);
            run("CREATE TABLE $db.t (id INT, release STRING) STORED AS TEXTFILE");
            run("INSERT INTO $db.t VALUES (1, '" + route.owner() + "')");
            tables.add(db + ".t");
        }

        assertThat(run("SELECT * FROM %s JOIN %s USING (id) JOIN %s USING (id)".formatted(tables.toArray())))
                .containsExactly("1, Hive 2.3.10, Hive 3.1.3, Hive 4.0.1");
    }

    @Tag("full")
    @ParameterizedTest
    @MethodSource("otherRoutes")
    void managesBothKindsOfTableOnOtherPrimaries(Route route) throws Exception {
        managesHiveTables(route);
        managesIcebergTables(route);
    }
}
