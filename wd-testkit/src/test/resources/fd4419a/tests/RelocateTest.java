package com.example;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wdproxy.testkit.ProxyExtension;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.util.List;
import org.apache.hadoop.hive.metastore.api.CreateDatabaseRequest;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.thrift.TException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RelocateTest {
    @RegisterExtension
    final ProxyExtension proxy = new ProxyExtension()
            .plugins(new Relocate())
            .server("unguarded: true", "relocate: {stored: 's3://lake/', shown: 'alluxio://cache/lake'}");

    final FakeMetastore primary = proxy.primary("main", FakeMetastore.builder().database("sales", db -> {
        db.table(
                "orders",
                table -> table.location("s3://lake/orders")
                        .partitionKey("day", "string")
                        .partition("1")
                        .edit(spark -> spark.getSd().getSerdeInfo().putToParameters("path", "s3://lake/orders")));
        db.table("neighbour", table -> table.location("s3://lake-2/neighbour"));
        db.table("root", table -> table.location("s3://lake"));
        db.view("recent", "select 1");
    }));

    @Test
    void readsShowTheOtherLocation() throws Exception {
        Iface client = proxy.client();
        StorageDescriptor storage = table(client, "orders").getSd();

        assertThat(storage.getLocation()).isEqualTo("alluxio://cache/lake/orders");
        assertThat(storage.getSerdeInfo().getParameters()).containsEntry("path", "alluxio://cache/lake/orders");
        assertThat(partition(client).getSd().getLocation()).isEqualTo("alluxio://cache/lake/orders/day=1");
        assertThat(table(client, "root").getSd().getLocation()).isEqualTo("alluxio://cache/lake");
    }

    @Test
    void whatIsNotUnderThePrefixStays() throws Exception {
        for (String name : List.of("neighbour", "recent")) {
            assertThat(table(proxy.client(), name)).isEqualTo(table(primary.direct(), name));
        }
    }

    @Test
    void alteringWhatWasReadLeavesTheStoredLocation() throws Exception {
        Iface client = proxy.client();
        StorageDescriptor before = table(primary.direct(), "orders").getSd();
        Table table = table(client, "orders");
        table.setOwner("bob");

        client.alter_table("sales", "orders", table);
        client.alter_partition("sales", "orders", partition(client));

        assertThat(table(primary.direct(), "orders").getOwner()).isEqualTo("bob");
        assertThat(table(primary.direct(), "orders").getSd()).isEqualTo(before);
        assertThat(partition(primary.direct()).getSd().getLocation()).isEqualTo("s3://lake/orders/day=1");
    }

    @Test
    void whatIsCreatedAtAShownLocationIsStoredAtTheRealOne() throws Exception {
        CreateDatabaseRequest request = new CreateDatabaseRequest("fresh");
        request.setLocationUri("alluxio://cache/lake/fresh");

        proxy.client().create_database_req(request);

        assertThat(primary.direct().get_database("fresh").getLocationUri()).isEqualTo("s3://lake/fresh");
        assertThat(proxy.client().get_database("fresh").getLocationUri()).isEqualTo("alluxio://cache/lake/fresh");
    }

    private static Table table(Iface from, String name) throws TException {
        return from.get_table_req(new GetTableRequest("sales", name)).getTable();
    }

    private static Partition partition(Iface from) throws TException {
        return from.get_partitions("sales", "orders", (short) -1).get(0);
    }
}
