package dev.wdproxy.distribution.clients;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wdproxy.distribution.harness.Clients;
import dev.wdproxy.distribution.harness.SqlSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Trino's metadata calls. It probes for methods once a catalog, so each catalog here meets two releases. */
@Tag("full")
class TrinoIT extends ClientSuite {
    @Override
    SqlSession startClient() throws Exception {
        return Clients.trino(estate.folder("trino"));
    }

    @ParameterizedTest
    @MethodSource(EACH_ROLE)
    void managesTables(Route route) throws Exception {
        take(route);
        assertThat(run("SHOW SCHEMAS LIKE '$db'")).containsExactly(db);
        run("CREATE TABLE $db.t (id int, p varchar) WITH (format = 'PARQUET', partitioned_by = ARRAY['p'])");
        run("INSERT INTO $db.t VALUES (1, 'a'), (2, 'b')");
        assertThat(run("SHOW TABLES IN $db")).containsExactly("t");
        assertThat(run("SELECT column_name FROM information_schema.columns WHERE table_schema = '$db'"))
                .containsExactlyInAnyOrder("id", "p");
        assertThat(run("SELECT * FROM $db.\"t$partitions\"")).containsExactlyInAnyOrder("a", "b");
        assertThat(run("SHOW STATS FOR $db.t")).contains("id, null, 1.0, 0.0, null, 1, 2");

        run("COMMENT ON TABLE $db.t IS 'altered'");
        run("DELETE FROM $db.t WHERE p = 'b'");
        assertThat(storedTable("t").getParameters()).containsEntry("comment", "altered");
        assertThat(storedPartitions("t")).containsExactly("p=a");

        run("DROP TABLE $db.t");
        assertThat(storedTables()).isEmpty();
    }
}
