package dev.wdproxy.distribution.benchmark;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.io.Closer;
import dev.wdproxy.distribution.harness.Loopback;
import dev.wdproxy.distribution.harness.Parallel;
import dev.wdproxy.distribution.harness.Spark;
import dev.wdproxy.distribution.harness.SqlSession;
import dev.wdproxy.distribution.harness.ThriftClient;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** Spark makes many calls for each statement, one after another, so at a distance they are most of its time. */
final class FarSpark implements Workload {
    private record Session(FarRoute route, SqlSession spark) {}

    @Override
    public String name() {
        return "far-spark";
    }

    @Override
    public String title() {
        return FarRoute.TITLE + "Spark 3.5 creates, fills, alters, reads and drops a table";
    }

    @Override
    public boolean suits(String target) {
        return FarRoute.suits(target);
    }

    @Override
    public List<Goal> goals() {
        return List.of(FarRoute.AS_DIRECT);
    }

    @Override
    public Results run(Bench bench, Schedule schedule) throws Exception {
        int port = bench.real().metastore().port();
        try (Closer closer = Closer.create()) {
            List<Callable<Session>> warmUps = new ArrayList<>();
            for (FarRoute route : FarRoute.startAll(bench, port, setup -> setup)) {
                warmUps.add(() -> {
                    SqlSession spark = Spark.start(
                            Loopback.thriftUri(route.endpoint().port()),
                            bench.folder().resolve("spark-" + route.name()));
                    synchronized (closer) {
                        closer.register(spark::close);
                    }
                    Session session = new Session(route, spark);
                    script(session);
                    return session;
                });
            }
            // The warm-ups mostly wait for the link, so they run side by side.
            return schedule.atMost(0, 2)
                    .run(Parallel.run(warmUps), session -> session.route().name(), session -> turn(session, port));
        }
    }

    private static Sample turn(Session session, int metastorePort) throws Exception {
        Sample sample = session.route().measure(() -> script(session));
        try (ThriftClient beside = ThriftClient.connect(metastorePort)) {
            List<String> left = beside.get_databases(Catalog.DATABASE + "_*");
            checkState(left.isEmpty(), "The script has left %s", left);
        }
        return sample;
    }

    private static void script(Session session) throws IOException, SQLException {
        SqlSession spark = session.spark();
        String database =
                session.route().endpoint().database() + "_" + session.route().name();
        String table = database + ".visits";
        spark.sql("CREATE DATABASE " + database);
        spark.sql("CREATE TABLE " + table + " (id INT, name STRING) USING parquet PARTITIONED BY (day STRING)");
        spark.sql("INSERT INTO " + table + " PARTITION (day = 'mon') VALUES (1, 'ann'), (2, 'bo')");
        spark.sql("ALTER TABLE " + table + " ADD COLUMNS (note STRING)");
        spark.sql("ALTER TABLE " + table + " ADD PARTITION (day = 'tue')");
        expect(spark, "SELECT * FROM " + table + " ORDER BY id", "1, ann, null, mon", "2, bo, null, mon");
        expect(spark, "SHOW PARTITIONS " + table, "day=mon", "day=tue");
        spark.sql("DROP TABLE " + table);
        spark.sql("DROP DATABASE " + database);
    }

    private static void expect(SqlSession spark, String query, String... rows) throws IOException, SQLException {
        List<String> found = spark.sql(query);
        checkState(found.equals(List.of(rows)), "%s gave %s", query, found);
    }
}
