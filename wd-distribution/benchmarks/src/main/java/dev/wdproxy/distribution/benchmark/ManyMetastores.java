package dev.wdproxy.distribution.benchmark;

import dev.wdproxy.distribution.harness.ThriftClient;
import java.time.Duration;
import java.util.List;

/** Users share no connection, so each user's listing opens one to every metastore, and leaves it idle. */
final class ManyMetastores implements Workload {
    private static final Size SMALL = new Size(100, 125);
    private static final Size LARGE = new Size(200, 500);
    private static final int WARM_UP_LISTINGS = 6_000;
    private static final Figure SMALL_SECONDS = Figure.plain("100 metastores and 125 users, s", "%.1f");
    private static final Figure LARGE_SECONDS = Figure.plain("200 metastores and 500 users, s", "%.1f");

    /** A listing is also whole if it has last known names, which would be quicker. */
    private static final Figure ARRIVED = Figure.plain("Listings that reached those 200", "%,.0f");

    private record Size(int metastores, int users) {
        int listings() {
            return metastores * users;
        }
    }

    @Override
    public String name() {
        return "many-metastores";
    }

    @Override
    public String title() {
        return "500 users, one after another, list the databases of 200 metastores and read a table";
    }

    @Override
    public boolean suits(String target) {
        return target.equals(PackagedWd.NAME);
    }

    @Override
    public List<Goal> goals() {
        return List.of(
                Goal.linear(
                        "a user's listing of a metastore",
                        "at the small size",
                        SMALL_SECONDS,
                        LARGE_SECONDS,
                        (double) LARGE.listings() / SMALL.listings()),
                Goal.of("Every listing reaches every metastore", ARRIVED, count -> count >= LARGE.listings()));
    }

    @Override
    public Results run(Bench bench, Schedule schedule) throws Exception {
        CannedBackend backend = bench.canned(LARGE.metastores(), Duration.ZERO);
        return schedule.atMost(0, 1)
                .run(
                        bench.targets(),
                        Target::name,
                        target -> new Sample()
                                .with(SMALL_SECONDS, seconds(bench, target, backend, SMALL))
                                .with(LARGE_SECONDS, seconds(bench, target, backend, LARGE))
                                .with(ARRIVED, (double) backend.takeListings()));
    }

    private static double seconds(Bench bench, Target target, CannedBackend backend, Size size) throws Exception {
        Setup setup = Setup.of(backend.ports().subList(0, size.metastores())).withSmallHeap();
        try (Endpoint endpoint = bench.start(target, setup, target.name() + "-" + size.metastores())) {
            visit(endpoint, "early", new Size(size.metastores(), WARM_UP_LISTINGS / size.metastores()));
            backend.takeListings();
            return Work.measure(endpoint, clock -> visit(endpoint, "user", size))
                    .seconds();
        }
    }

    private static long visit(Endpoint endpoint, String name, Size size) throws Exception {
        for (int user = 0; user < size.users(); user++) {
            try (ThriftClient client = endpoint.connect(name + user)) {
                Reads.databases(endpoint, client, size.metastores());
                Reads.table(client, Catalog.table(Setup.database(user % size.metastores())));
            }
        }
        return size.users();
    }
}
