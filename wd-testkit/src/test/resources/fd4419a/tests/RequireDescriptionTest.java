package com.example;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.testkit.ProxyExtension;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.util.Map;
import org.apache.hadoop.hive.metastore.api.CreateDatabaseRequest;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RequireDescriptionTest {
    @RegisterExtension
    final ProxyExtension proxy =
            new ProxyExtension().plugins(new RequireDescription()).server("unguarded: true");

    final FakeMetastore primary = proxy.primary("main", FakeMetastore.builder());

    @Test
    void onlyDescribedDatabasesAreCreated() throws Exception {
        Iface client = proxy.client();
        CreateDatabaseRequest described = new CreateDatabaseRequest("d");
        described.setDescription("Returns");

        assertThatThrownBy(() -> client.create_database(new Database("a", " ", null, Map.of())))
                .hasMessageEndingWith("say what the database is for");
        assertThatThrownBy(() -> client.create_database_req(new CreateDatabaseRequest("b")))
                .hasMessageEndingWith("say what the database is for");
        client.create_database(new Database("c", "Orders", null, Map.of()));
        client.create_database_req(described);

        assertThat(primary.direct().get_all_databases()).containsExactlyInAnyOrder("default", "c", "d");
    }
}
