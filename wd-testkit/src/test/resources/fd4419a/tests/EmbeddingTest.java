package com.example;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wdproxy.runtime.Proxy;
import dev.wdproxy.spi.Caller;
import dev.wdproxy.testkit.fake.FakeMetastore;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.thrift.TException;
import org.junit.jupiter.api.Test;

class EmbeddingTest {
    @Test
    void aCallPassesTheEmbeddedChain() throws Exception {
        try (FakeMetastore fake = FakeMetastore.builder()
                .database("sales", db -> db.table("orders", table -> table.location("s3://lake/orders")))
                .start()) {
            assertThat(readOrders(fake.uri()).getSd().getLocation()).isEqualTo("alluxio://cache/lake/orders");
        }
    }

    private static Table readOrders(String uri) throws TException {
        String yaml = """
                primary-meta-store: {name: main, remote-meta-store-uris: '%s'}
                relocate: {stored: 's3://lake', shown: 'alluxio://cache/lake'}
                """.formatted(uri);
        try (Proxy proxy = Proxy.embed(yaml, new Relocate())) {
            ThriftHiveMetastore.Iface client = proxy.client(Caller.INTERNAL);
            return client.get_table_req(new GetTableRequest("sales", "orders")).getTable();
        }
    }
}
