package dev.wdproxy.distribution.benchmark;

import static com.google.common.base.Preconditions.checkState;

import dev.wdproxy.distribution.harness.Clients;
import dev.wdproxy.distribution.harness.HiveRelease;
import dev.wdproxy.distribution.harness.Loopback;
import dev.wdproxy.distribution.harness.RealMetastore;
import dev.wdproxy.distribution.harness.SqlSession;
import dev.wdproxy.distribution.harness.ThriftClient;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.CreationMetadata;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.Function;
import org.apache.hadoop.hive.metastore.api.FunctionType;
import org.apache.hadoop.hive.metastore.api.GetDatabaseObjectsRequest;
import org.apache.hadoop.hive.metastore.api.PrincipalType;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TException;

/**
 * As it starts, Hive 4 loads all functions and all materialized views. Hive 3 lists such views only for one database at
 * a time, so wd has to ask for each, and a direct client cannot start at all.
 */
final class FarHiveStart implements Workload {
    private static final int DATABASES = 100;
    private static final String VIEW = "totals";
    private static final String FUNCTION = "convert";
    private static final Figure OBJECTS = Figure.plain("`get_databases_req`, ms", "%,.0f");

    /** Longer than wd keeps an idle connection here, so that each start has to open those that it needs. */
    private static final Duration REST = Duration.ofMillis(2500);

    @Override
    public String name() {
        return "far-hive-start";
    }

    @Override
    public String title() {
        return FarRoute.TITLE + "Hive 4's client starts on " + HiveRelease.V3_1 + " with " + DATABASES + " databases";
    }

    @Override
    public boolean suits(String target) {
        return target.equals(PackagedWd.NAME);
    }

    @Override
    public List<Goal> goals() {
        return List.of(
                Goal.of("The start in at most 2,000 ms", FarRoute.MILLIS, millis -> millis <= 2000),
                Goal.of("`get_databases_req` too", OBJECTS, millis -> millis <= 2000));
    }

    @Override
    public Results run(Bench bench, Schedule schedule) throws Exception {
        try (RealMetastore metastore =
                        RealMetastore.start(HiveRelease.V3_1, bench.folder().resolve("metastore"));
                SqlSession hive = Clients.hiveClient("4.0.1", bench.folder().resolve("hive"))) {
            fill(metastore);
            List<FarRoute> routes = FarRoute.startAll(
                    bench, metastore.port(), setup -> setup.withFileKeys("connection-pool.idle-timeout: 1s"));
            return schedule.atMost(1, 2)
                    .run(routes, FarRoute::name, route -> start(route, hive).with(OBJECTS, listObjects(route)));
        }
    }

    /** The metastore is both the primary and the federated one. Views for rewriting are the primary's alone. */
    private static Sample start(FarRoute route, SqlSession hive) throws Exception {
        Thread.sleep(REST.toMillis());
        return route.measure(() -> {
            hive.connect(Loopback.thriftUri(route.endpoint().port()));
            expect(
                    hive.sql("getAllFunctions"),
                    Stream.concat(names(furnished(), 0, "." + FUNCTION), names(furnished(), 1, "." + FUNCTION)));
            expect(hive.sql("getAllMaterializedViews"), names(furnished(), 0, "." + VIEW));
        });
    }

    /** Hive 4.1's listing of whole databases, which Hive 3 lacks too. */
    private static double listObjects(FarRoute route) throws Exception {
        Thread.sleep(REST.toMillis());
        GetDatabaseObjectsRequest request = new GetDatabaseObjectsRequest();
        request.setCatalogName("hive");
        request.setPattern(Setup.prefix(1) + "team_*");
        return Work.measure(route.endpoint(), clock -> {
                    try (ThriftClient client = route.endpoint().connect("alice")) {
                        List<String> found = client.get_databases_req(request).getDatabases().stream()
                                .map(Database::getName)
                                .toList();
                        expect(found, names(IntStream.range(0, DATABASES), 1, ""));
                    }
                    return 1;
                })
                .millisACall();
    }

    private static Stream<String> names(IntStream databases, int metastore, String suffix) {
        return databases.mapToObj(index -> Setup.prefix(metastore) + Catalog.moreDatabase(index) + suffix);
    }

    private static void expect(List<String> found, Stream<String> names) {
        List<String> expected = names.sorted().toList();
        checkState(expected.equals(found.stream().sorted().toList()), "Expected %s, got %s", expected, found);
    }

    /** The ten databases with a view and a function. The first and the last are among them. */
    private static IntStream furnished() {
        return IntStream.range(0, DATABASES).filter(index -> index % 11 == 0);
    }

    private static void fill(RealMetastore metastore) throws TException {
        try (ThriftClient client = ThriftClient.connect(metastore.port())) {
            for (int index = 0; index < DATABASES; index++) {
                client.create_database(new Database(Catalog.moreDatabase(index), null, null, Map.of()));
            }
            for (int index : furnished().toArray()) {
                furnish(client, Catalog.moreDatabase(index));
            }
        }
    }

    private static void furnish(ThriftClient client, String database) throws TException {
        Table table = Catalog.table(database);
        table.getSd().unsetLocation();
        client.create_table(table);
        Table view = table.deepCopy();
        view.setTableName(VIEW);
        view.setTableType("MATERIALIZED_VIEW");
        view.setPartitionKeys(List.of());
        view.setViewOriginalText("SELECT * FROM `%s`.`%s`".formatted(database, Catalog.TABLE));
        view.setViewExpandedText(view.getViewOriginalText());
        view.setRewriteEnabled(true);
        view.setCreationMetadata(new CreationMetadata("hive", database, VIEW, Set.of(database + "." + Catalog.TABLE)));
        client.create_table(view);
        client.create_function(new Function(
                FUNCTION, database, "example.Udf", "alice", PrincipalType.USER, 0, FunctionType.JAVA, List.of()));
    }
}
