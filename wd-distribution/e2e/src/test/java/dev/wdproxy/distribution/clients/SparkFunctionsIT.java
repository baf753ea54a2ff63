package dev.wdproxy.distribution.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.distribution.harness.HiveRelease;
import dev.wdproxy.distribution.harness.Spark;
import dev.wdproxy.distribution.harness.SqlSession;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Spark 4.1's SQL functions on a Hive 4 behind a prefix, beside a primary that has namesakes of what they read. */
@Tag("full")
class SparkFunctionsIT extends ClientSuite {
    @Override
    SqlSession startClient() throws Exception {
        return Spark.start4(Estate.shared().metastore(HiveRelease.V4_0).uri(), estate.folder("spark4"), Map.of());
    }

    @BeforeEach
    void startOnTheOwner() throws Exception {
        newDatabaseWithANamesake(new Route(HiveRelease.V3_1, HiveRelease.V4_0));
        connectToTheOwner();
    }

    @Test
    void theyReadTheirOwnMetastoresRowsOnBothSides() throws Exception {
        run("CREATE FUNCTION $own.f() RETURNS string RETURN SELECT max(p) FROM $own.t");
        run("CREATE FUNCTION $own.g() RETURNS string RETURN 'owner'");
        run("CREATE FUNCTION $own.tagged(tag string) RETURNS TABLE (x string) RETURN SELECT tag || p FROM $own.t");
        run("CREATE FUNCTION $own.usual(a string DEFAULT $own.g()) RETURNS string RETURN a");
        run("CREATE FUNCTION $own.lengthy() RETURNS string RETURN substr('" + "é".repeat(9000)
                + "', 1, 1) || $own.g()");
        run("USE $own");
        run("CREATE FUNCTION bare() RETURNS string RETURN SELECT max(p) FROM t");
        run("CREATE VIEW calls AS SELECT $own.f() f, bare() b, x FROM tagged('+')");

        connectThroughWd();
        run("CREATE FUNCTION $own.g() RETURNS string RETURN 'primary'");
        assertThat(run("SELECT $own.g(), $db.f(), $db.usual(), $db.lengthy()"))
                .containsExactly("primary, owner, owner, éowner");
        assertThat(run("SELECT * FROM $db.calls")).containsExactly("owner, owner, +owner");
        // Spark calls a table function only by its bare name.
        run("USE $db");
        assertThat(run("SELECT bare(), x FROM tagged('+')")).containsExactly("owner, +owner");
        run("CREATE OR REPLACE FUNCTION f() RETURNS string RETURN SELECT upper(max(p)) FROM $db.t");
        run(
                "CREATE FUNCTION proxied(a string DEFAULT $db.g()) RETURNS TABLE (x string) RETURN SELECT a || p FROM $db.t");

        connectToTheOwner();
        run("USE $own");
        assertThat(run("SELECT f(), x FROM proxied()")).containsExactly("OWNER, ownerowner");
    }

    @Test
    void oneThatCannotBeServedFailsWithTheReasonAndCanBeListedAndDropped() throws Exception {
        run("CREATE FUNCTION $own.f() RETURNS string RETURN (SELECT max(p) FROM IDENTIFIER('$own.t')) || ''");
        run("CREATE FUNCTION $own.g() RETURNS TABLE (p string) RETURN SELECT p FROM IDENTIFIER('$own.t')");

        connectThroughWd();
        run("USE $db");
        for (String query : new String[] {"SELECT f()", "SELECT * FROM g()"}) {
            assertThatThrownBy(() -> run(query))
                    .hasMessageContaining("wd cannot serve this function: its text computes a name");
        }
        assertThatThrownBy(() -> run("CREATE FUNCTION $db.beyond() RETURNS string RETURN SELECT max(p) FROM $own.t"))
                .hasMessageContaining("only a function on the primary");
        run("DROP FUNCTION f");
        assertThat(run("SHOW USER FUNCTIONS IN $db")).containsExactly("spark_catalog." + db + ".g");
    }

    /** This is why wd leaves both as they are. */
    @Test
    void sparkKeepsDatabasesOutOfColumnDefaultsAndLooksForBareNamesInTheCallersDatabase() throws Exception {
        run("USE $own");
        run("CREATE FUNCTION g() RETURNS string RETURN 'owner'");
        run("CREATE FUNCTION quiet AS 'org.apache.hadoop.hive.ql.udf.generic.GenericUDFLower'");
        run("CREATE FUNCTION bare() RETURNS string RETURN SELECT max(p) FROM t");
        Map.of(
                        "$own.g()", "UNSUPPORTED_SQL_UDF_USAGE",
                        "$own.quiet('X')", "INVALID_DEFAULT_VALUE",
                        "(SELECT max(p) FROM $own.t)", "INVALID_DEFAULT_VALUE")
                .forEach((value, error) -> assertThatThrownBy(
                                () -> run("CREATE TABLE d (a string DEFAULT " + value + ") USING parquet"))
                        .hasMessageContaining(error));

        run("USE default");
        assertThatThrownBy(() -> run("SELECT $own.bare()")).hasMessageContaining("TABLE_OR_VIEW_NOT_FOUND");
    }
}
