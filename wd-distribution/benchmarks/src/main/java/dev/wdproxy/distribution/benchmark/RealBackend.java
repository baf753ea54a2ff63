package dev.wdproxy.distribution.benchmark;

import dev.wdproxy.distribution.harness.HiveRelease;
import dev.wdproxy.distribution.harness.RealMetastore;
import dev.wdproxy.distribution.harness.ThriftClient;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TException;

/** Hive's own metastore with the table in it. What it answers to a direct client is what every target must answer. */
record RealBackend(RealMetastore metastore, Table stored, List<Partition> storedPartitions)
        implements Backend, AutoCloseable {
    /** Waggle Dance 3 drops the fields that later releases added, so its replies would not be equal. */
    static final HiveRelease RELEASE = HiveRelease.V2_3;

    static final int PARTITIONS = 1_000;

    static RealBackend start(Path folder) throws IOException, InterruptedException, TException {
        RealMetastore metastore = RealMetastore.start(RELEASE, folder);
        try (ThriftClient client = ThriftClient.connect(metastore.port())) {
            fill(client);
            return new RealBackend(
                    metastore,
                    client.get_table_req(new GetTableRequest(Catalog.DATABASE, Catalog.TABLE))
                            .getTable(),
                    client.get_partitions(Catalog.DATABASE, Catalog.TABLE, (short) -1));
        } catch (TException | RuntimeException e) {
            metastore.close();
            throw e;
        }
    }

    /** Without locations, so that the metastore chooses them in its own folder. */
    private static void fill(ThriftClient client) throws TException {
        client.create_database(new Database(Catalog.DATABASE, null, null, Map.of()));
        Table table = Catalog.table(Catalog.DATABASE);
        table.getSd().unsetLocation();
        client.create_table(table);
        List<Partition> partitions = IntStream.range(0, PARTITIONS)
                .mapToObj(index -> Catalog.partition(Catalog.DATABASE, Catalog.TABLE, index))
                .toList();
        partitions.forEach(partition -> partition.getSd().unsetLocation());
        client.add_partitions(partitions);
    }

    @Override
    public Setup setup() {
        return Setup.of(List.of(metastore.port(), metastore.port()));
    }

    @Override
    public Table table(String database) {
        Table table = stored.deepCopy();
        table.setDbName(database);
        return table;
    }

    @Override
    public String partitionedTable() {
        return Catalog.TABLE;
    }

    @Override
    public int partitions() {
        return PARTITIONS;
    }

    @Override
    public Partition partition(String database, int index) {
        Partition partition = storedPartitions.get(index).deepCopy();
        partition.setDbName(database);
        return partition;
    }

    @Override
    public void close() {
        metastore.close();
    }
}
