package dev.wdproxy.distribution.benchmark;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import com.google.common.io.Closer;
import dev.wdproxy.distribution.harness.Loopback;
import dev.wdproxy.distribution.harness.Parallel;
import dev.wdproxy.distribution.harness.RealMetastore;
import dev.wdproxy.distribution.harness.Spark;
import dev.wdproxy.distribution.harness.SqlSession;
import dev.wdproxy.distribution.harness.ThriftClient;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TException;

/** What partition-pushdown saves over Spark's own answer to a refused filter, which is to fetch every partition. */
final class RefusedFilter implements Workload {
    private static final int PARTITIONS = 10_000;
    private static final int MATCHES = 100;
    private static final Figure MILLIS = Figure.compared("Planning, ms", "%,.0f");
    private static final Figure FAR_BYTES = Figure.compared("Bytes to and from the metastore", "%,.0f");
    private static final Figure NEAR_BYTES = Figure.compared("Bytes to and from Spark", "%,.0f");
    private static final Pattern PLANNED = Pattern.compile("region=\\w+, batch=\\d+");

    /** The last three have the plan name each partition, and keep the listing of files out of it. */
    private static final Map<String, String> SPARK = Map.of(
            "spark.sql.hive.metastorePartitionPruningFallbackOnException", "true",
            "spark.sql.hive.convertMetastoreParquet", "false",
            "spark.sql.debug.maxToStringFields", "100000",
            "spark.sql.maxMetadataStringLength", "1000000");

    @Override
    public String name() {
        return "pushdown";
    }

    @Override
    public String title() {
        return "Spark plans a query on 100 of 10,000 partitions, with a filter that " + RealBackend.RELEASE
                + " refuses";
    }

    @Override
    public List<Goal> goals() {
        return List.of(
                Goal.against(Direct.NAME, "A tenth of the metastore's bytes", FAR_BYTES, ratio -> ratio <= 0.1),
                Goal.against(Direct.NAME, "Half the planning time", MILLIS, ratio -> ratio <= 0.5));
    }

    @Override
    public boolean suits(String target) {
        return target.equals(Direct.NAME) || target.equals(PackagedWd.NAME);
    }

    @Override
    public Results run(Bench bench, Schedule schedule) throws Exception {
        try (RealMetastore metastore = RealMetastore.start(
                        RealBackend.RELEASE,
                        bench.folder().resolve("metastore"),
                        Map.of("hive.stats.autogather", "false"));
                Closer closer = Closer.create()) {
            List<Route> routes = new ArrayList<>();
            List<Callable<Boolean>> preparations =
                    List.of(() -> fill(metastore), () -> routes.addAll(routes(bench, metastore, closer)));
            Parallel.run(preparations);
            return schedule.atMost(2, 5).run(routes, route -> route.endpoint().name(), RefusedFilter::plan);
        }
    }

    private static List<Route> routes(Bench bench, RealMetastore metastore, Closer closer)
            throws IOException, InterruptedException, SQLException {
        List<Route> routes = new ArrayList<>();
        for (Target target : bench.targets()) {
            Link far = bench.link(metastore.port(), Duration.ZERO);
            Setup setup = Setup.of(List.of(metastore.port(), far.port()))
                    .withEntryKeys("partition-pushdown: {enabled: true}");
            Endpoint endpoint = bench.start(target, setup, target.name());
            Link near = bench.link(endpoint.port(), Duration.ZERO);
            SqlSession spark = Spark.start(
                    Loopback.thriftUri(near.port()), bench.folder().resolve("spark-" + target.name()), SPARK);
            closer.register(spark::close);
            spark.sql("EXPLAIN SELECT 1");
            routes.add(new Route(endpoint, spark, near, far));
        }
        return routes;
    }

    private static boolean fill(RealMetastore metastore) throws TException {
        try (ThriftClient client = ThriftClient.connect(metastore.port())) {
            client.create_database(new Database(Catalog.DATABASE, null, null, Map.of()));
            Table table = Catalog.table(Catalog.DATABASE);
            table.getSd().unsetLocation();
            table.setPartitionKeys(
                    List.of(new FieldSchema("region", "string", null), new FieldSchema("batch", "int", null)));
            client.create_table(table);
            List<Partition> partitions = IntStream.range(0, PARTITIONS)
                    .mapToObj(RefusedFilter::partition)
                    .toList();
            for (List<Partition> batch : Lists.partition(partitions, 250)) {
                client.add_partitions(batch);
            }
            try {
                client.get_partitions_by_filter(
                        Catalog.DATABASE, Catalog.TABLE, "region like \"e.*\" and batch < " + MATCHES, (short) -1);
            } catch (MetaException refused) {
                return true;
            }
            throw new IllegalStateException("the metastore takes the filter, so there is nothing to measure");
        }
    }

    private static Partition partition(int index) {
        Partition partition = Catalog.partition(Catalog.DATABASE, Catalog.TABLE, index);
        partition.setValues(List.of(index % 2 == 0 ? "eu" : "us", String.valueOf(index / 2)));
        partition.getSd().unsetLocation();
        return partition;
    }

    private static Sample plan(Route route) throws IOException, SQLException {
        route.near().takeBytes();
        route.far().takeBytes();
        Stopwatch clock = Stopwatch.createStarted();
        List<String> plan = route.spark()
                .sql("EXPLAIN SELECT column_0 FROM %s.%s WHERE region LIKE 'e%%' AND batch < %d"
                        .formatted(route.endpoint().database(), Catalog.TABLE, MATCHES));
        Sample sample = new Sample()
                .with(MILLIS, clock.elapsed().toNanos() / 1e6)
                .with(FAR_BYTES, (double) route.far().takeBytes())
                .with(NEAR_BYTES, (double) route.near().takeBytes());
        Set<String> planned = PLANNED.matcher(String.join("\n", plan))
                .results()
                .map(MatchResult::group)
                .collect(toSet());
        if (!planned.equals(IntStream.range(0, MATCHES)
                .mapToObj(batch -> "region=eu, batch=" + batch)
                .collect(toSet()))) {
            throw new IllegalStateException("the plan has the wrong partitions: " + plan);
        }
        return sample;
    }

    private record Route(Endpoint endpoint, SqlSession spark, Link near, Link far) {}
}
