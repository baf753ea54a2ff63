package dev.wdproxy.distribution.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import dev.wdproxy.distribution.harness.Clients;
import dev.wdproxy.distribution.harness.HiveRelease;
import dev.wdproxy.distribution.harness.SqlSession;
import dev.wdproxy.distribution.harness.ThriftClient;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Trino's metadata calls, views and routines. It probes for methods once a catalog, so each catalog here meets two releases. */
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

    /** Trino cannot read the tables' files here, so the views read their partitions. */
    @ParameterizedTest
    @MethodSource(PREFIXED)
    void viewsReadTheirOwnMetastoresRowsOnBothSides(Route route) throws Exception {
        newDatabaseWithANamesake(route);
        connectToTheOwner();
        run("USE $own");
        run("CREATE VIEW v AS SELECT * FROM \"t$partitions\"");
        run("CREATE VIEW nested AS SELECT upper(hive.$own.v.p) p, '$own.t' s FROM hive.$own.v");
        List<String> rows = List.of("OWNER, " + ownName + ".t");
        assertThat(run("SELECT * FROM nested")).isEqualTo(rows);

        connectThroughWd();
        assertThat(run("SELECT * FROM $own.\"t$partitions\"")).containsExactly("primary");
        assertThat(run("SELECT * FROM $db.v")).containsExactly("owner");
        assertThat(run("SELECT * FROM $db.nested")).isEqualTo(rows);

        run("CREATE VIEW $db.qualified AS SELECT * FROM $db.\"t$partitions\"");
        run("USE $db");
        run("CREATE VIEW bare AS SELECT * FROM \"t$partitions\"");
        // Trino keeps a view's comments in its encoded definition.
        run("COMMENT ON COLUMN bare.p IS 'edited'");
        assertThat(run("SELECT * FROM qualified, bare")).containsExactly("owner, owner");

        connectToTheOwner();
        assertThat(run("SELECT * FROM $own.qualified, $own.bare")).containsExactly("owner, owner");
        assertThat(run("DESCRIBE $own.bare")).singleElement(STRING).endsWith("edited");
        assertThat(run("SHOW CREATE VIEW $own.qualified"))
                .singleElement(STRING)
                .contains(ownName + ".\"t$partitions\"")
                .doesNotContain(db);
    }

    @Test
    void aViewOnThePrimaryJoinsBothMetastoresAndOneElsewhereCannot() throws Exception {
        newDatabaseWithANamesake(new Route(HiveRelease.V4_0, HiveRelease.V2_3));
        connectThroughWd();
        String join = " AS SELECT x.p x, y.p y FROM $own.\"t$partitions\" x, $db.\"t$partitions\" y";

        run("CREATE VIEW $own.joined" + join);
        assertThat(run("SELECT * FROM $own.joined")).containsExactly("primary, owner");

        assertThatThrownBy(() -> run("CREATE VIEW $db.joined" + join))
                .hasMessageContaining("only a view on the primary can refer beyond its metastore");
        assertThat(storedTables()).containsExactly("t");
    }

    @Test
    void aViewOverAnUnlistedCatalogIsRewrittenIfItsOwnerHasTheTable() throws Exception {
        newDatabaseWithANamesake(new Route(HiveRelease.V4_0, HiveRelease.V2_3));
        connectToTheOwner();
        pointCatalog("lake", estate.metastore(HiveRelease.V2_3).uri());
        run("CREATE VIEW $own.v AS SELECT * FROM lake.$own.\"t$partitions\"");
        run("USE lake.$own");
        run("CREATE VIEW bare AS SELECT * FROM \"t$partitions\"");

        connectThroughWd();
        // A catalog that passes wd by has no such prefix.
        assertThatThrownBy(() -> run("SELECT * FROM $db.v")).hasMessageContainingAll(db, "does not exist");
        pointCatalog("lake", estate.wd(HiveRelease.V4_0).uri());
        assertThat(run("SELECT * FROM $db.v, $db.bare")).containsExactly("owner, owner");

        try (ThriftClient direct = estate.direct(HiveRelease.V2_3)) {
            direct.drop_table(ownName, "t", false);
        }
        assertThatThrownBy(() -> run("SELECT * FROM $db.v"))
                .hasMessageContaining("wd cannot serve this view: it names '" + ownName + ".t'");
        assertThat(run("SHOW TABLES IN $db")).containsExactly("bare", "v");
        run("DROP VIEW $db.v");
        assertThat(storedTables()).containsExactly("bare");
    }

    /** A third metastore, reached directly, stands for PostgreSQL. */
    @Test
    void aViewWhoseDefaultCatalogIsAnotherSystemKeepsItsSchema() throws Exception {
        newDatabaseWithANamesake(new Route(HiveRelease.V4_0, HiveRelease.V2_3));
        connectToTheOwner();
        pointCatalog("postgres", estate.metastore(HiveRelease.V3_1).uri());
        run("CREATE SCHEMA postgres.public");
        run("CREATE VIEW postgres.public.accounts AS SELECT 'postgres' whose");
        String join = " AS SELECT x.whose x, y.whose y, p FROM accounts x, public.accounts y, hive.";
        run("USE postgres.public");
        run("CREATE VIEW hive.$own.direct" + join + "$own.\"t$partitions\"");

        connectThroughWd();
        run("USE postgres.public");
        run("CREATE VIEW hive.$db.proxied" + join + "$db.\"t$partitions\"");
        assertThat(run("SELECT * FROM hive.$db.direct")).containsExactly("postgres, postgres, owner");

        connectToTheOwner();
        assertThat(run("SELECT * FROM $own.proxied")).containsExactly("postgres, postgres, owner");
    }

    @ParameterizedTest
    @MethodSource(PREFIXED)
    void routinesCallTheirOwnMetastoresOnBothSides(Route route) throws Exception {
        newDatabaseWithANamesake(route);
        connectToTheOwner();
        run("CREATE FUNCTION hive.$own.g() RETURNS varchar RETURN 'owner'");
        run("CREATE FUNCTION hive.$own.f() RETURNS varchar RETURN hive.$own.g()");
        run("CREATE FUNCTION hive.$own.f(n bigint) RETURNS varchar BEGIN DECLARE s varchar DEFAULT hive.$own.g();"
                + " RETURN s || cast(n AS varchar); END");
        run("CREATE VIEW $own.calls AS SELECT $own.f() f");
        run("SET PATH hive.$own");
        run("CREATE FUNCTION hive.$own.by_path() RETURNS varchar RETURN g()");

        connectThroughWd();
        run("CREATE FUNCTION hive.$own.g() RETURNS varchar RETURN 'primary'");
        assertThat(run("SELECT $own.g(), $db.f(), $db.f(1), $db.by_path(), f FROM $db.calls"))
                .containsExactly("primary, owner, owner1, owner, owner");
        assertThatThrownBy(() -> run("CREATE FUNCTION hive.$db.beyond() RETURNS varchar RETURN hive.$own.g()"))
                .hasMessageContaining("only a function on the primary");
        run("CREATE OR REPLACE FUNCTION hive.$db.f() RETURNS varchar RETURN upper(hive.$db.g())");
        run("SET PATH hive.$db");
        run("CREATE FUNCTION hive.$db.proxied() RETURNS varchar RETURN g()");

        connectToTheOwner();
        assertThat(run("SELECT $own.f(), $own.proxied()")).containsExactly("OWNER, owner");
    }

    @Test
    void aRoutineThatCannotBeServedFailsWithTheReasonAndCanBeListedAndDropped() throws Exception {
        newDatabaseWithANamesake(new Route(HiveRelease.V4_0, HiveRelease.V2_3));
        connectToTheOwner();
        pointCatalog("lake", estate.metastore(HiveRelease.V2_3).uri());
        run("CREATE FUNCTION hive.$own.g() RETURNS varchar RETURN 'owner'");
        run("CREATE FUNCTION hive.$own.f(n bigint) RETURNS bigint RETURN n + length(lake.$own.g())");
        run("DROP FUNCTION hive.$own.g()");

        connectThroughWd();
        run("CREATE FUNCTION hive.$own.g() RETURNS varchar RETURN 'primary'");
        assertThatThrownBy(() -> run("SELECT $db.f(1) + 1"))
                .hasMessageContaining("wd cannot serve this function: it names '" + ownName + ".g'");
        assertThat(run("SHOW FUNCTIONS FROM hive.$db")).singleElement(STRING).startsWith("f, bigint, bigint");
        run("DROP FUNCTION hive.$db.f(bigint)");
        assertThat(run("SHOW FUNCTIONS FROM hive.$db")).isEmpty();
    }

    private void pointCatalog(String name, String metastoreUri) throws Exception {
        run("DROP CATALOG IF EXISTS " + name);
        run("CREATE CATALOG %s USING hive WITH (\"hive.metastore.uri\" = '%s', \"hive.security\" = 'allow-all')"
                .formatted(name, metastoreUri));
    }
}
