package com.example;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wdproxy.testkit.ProxyExtension;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.util.List;
import org.apache.hadoop.hive.metastore.api.CreateTableRequest;
import org.apache.hadoop.hive.metastore.api.EnvironmentContext;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.thrift.TException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class StampCreatorTest {
    @RegisterExtension
    final ProxyExtension proxy =
            new ProxyExtension().plugins(new StampCreator()).server("unguarded: true");

    final FakeMetastore primary =
            proxy.primary("main", FakeMetastore.builder().database("sales", db -> db.table("orders")));

    @Test
    void everyWayOfCreatingATableStampsIt() throws Exception {
        Iface alice = proxy.client("alice");

        alice.create_table(table("a"));
        alice.create_table_with_environment_context(table("b"), new EnvironmentContext());
        alice.create_table_with_constraints(table("c"), null, null, null, null, null, null);
        alice.create_table_req(new CreateTableRequest(table("d")));

        for (String name : List.of("a", "b", "c", "d")) {
            assertThat(stored(name).getParameters()).containsEntry("created-by", "alice");
        }
    }

    @Test
    void aStampThatTheClientSendsIsReplaced() throws Exception {
        Table copy = table("copy");
        copy.putToParameters("created-by", "bob");

        proxy.client().create_table(copy);

        assertThat(stored("copy").getParameters()).containsEntry("created-by", "unknown");
    }

    @Test
    void anAlterKeepsTheCreator() throws Exception {
        proxy.client("alice").create_table(table("a"));

        proxy.client("bob").alter_table("sales", "a", stored("a"));

        assertThat(stored("a").getParameters()).containsEntry("created-by", "alice");
    }

    private Table table(String name) throws TException {
        Table table = stored("orders");
        table.setTableName(name);
        table.unsetId();
        table.unsetParameters();
        return table;
    }

    private Table stored(String name) throws TException {
        return primary.direct()
                .get_table_req(new GetTableRequest("sales", name))
                .getTable();
    }
}
