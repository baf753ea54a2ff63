package com.example;

import static dev.wdproxy.testkit.fake.ReceivedCallsAssert.assertThatCalls;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.testkit.ProxyExtension;
import dev.wdproxy.testkit.fake.FakeMetastore;
import org.apache.hadoop.hive.metastore.api.DropCatalogRequest;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.Table;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class WriteFreezeTest {
    // Unguarded, because wd forwards no write without access-control, which is not installed here.
    @RegisterExtension
    final ProxyExtension proxy = new ProxyExtension().server("unguarded: true", "write-freeze: {databases: [sales]}");

    final FakeMetastore primary = proxy.primary(
            "main",
            FakeMetastore.builder()
                    .database("sales", db -> db.table("orders"))
                    .database("scratch", db -> db.table("draft")));

    @Test
    void refusesAWriteToAFrozenDatabase() {
        assertThatThrownBy(() -> proxy.client().drop_table("SALES", "orders", true))
                .hasMessage("wd refused drop_table: write-freeze: the database is frozen");
        assertThatCalls(primary).areNone();
    }

    @Test
    void refusesARenameIntoIt() throws Exception {
        Table table = proxy.client()
                .get_table_req(new GetTableRequest("scratch", "draft"))
                .getTable();
        table.setDbName("sales");

        assertThatThrownBy(() -> proxy.client().alter_table("scratch", "draft", table))
                .hasMessageEndingWith("the database is frozen");
        assertThatCalls(primary).hasNoCall("alter_table");
    }

    @Test
    void refusesAWriteThatNamesNoDatabase() {
        assertThatThrownBy(() -> proxy.client().drop_catalog(new DropCatalogRequest("archive")))
                .hasMessageEndingWith("it might change a frozen database");
        assertThatCalls(primary).areNone();
    }

    @Test
    void letsReadsAndOtherWritesThrough() throws Exception {
        proxy.client().drop_table("scratch", "draft", true);

        assertThat(proxy.client().get_all_tables("scratch")).isEmpty();
        assertThat(proxy.client().get_all_tables("sales")).containsExactly("orders");
    }
}
