package ${package};

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.testkit.ProxyExtension;
import dev.wdproxy.testkit.fake.FakeMetastore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Needs the router, wd-database-resolver, on the class path. */
class TwoMetastoresTest {
    @RegisterExtension
    final ProxyExtension proxy = new ProxyExtension()
            .server("unguarded: true", "database-resolution: PREFIXED", "write-freeze: {databases: [sales]}");

    @Test
    void freezesADatabaseThatClientsSeeUnderAPrefix() throws Exception {
        proxy.primary("main", FakeMetastore.builder());
        FakeMetastore eu = proxy.federated(
                "eu", FakeMetastore.builder().database("sales", db -> db.table("orders")), "database-prefix: eu_");

        assertThat(proxy.client().get_all_tables("eu_sales")).containsExactly("orders");
        assertThatThrownBy(() -> proxy.client().drop_table("eu_sales", "orders", true))
                .hasMessageEndingWith("the database is frozen");
        assertThat(eu.direct().get_all_tables("sales")).containsExactly("orders");
    }
}
