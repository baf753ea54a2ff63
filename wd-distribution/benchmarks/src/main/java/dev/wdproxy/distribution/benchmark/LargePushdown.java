package dev.wdproxy.distribution.benchmark;

import dev.wdproxy.distribution.harness.ThriftClient;
import java.util.List;

/** partition-pushdown gathers more matches than the heap holds. They are just too few for one bulk fetch. */
final class LargePushdown implements Workload {
    private static final int PARTITIONS = 300_000;
    private static final int MATCHES = 140_000;
    private static final int FACTOR = 4;
    private static final Figure FEW = Figure.plain("35,000 of 75,000 partitions, s", "%.2f");
    private static final Figure MANY = Figure.plain("140,000 of 300,000 partitions, s", "%.2f");

    @Override
    public String name() {
        return "large-pushdown";
    }

    @Override
    public String title() {
        return "A filter that the metastore refuses matches 140,000 of 300,000 partitions";
    }

    @Override
    public boolean suits(String target) {
        return target.equals(PackagedWd.NAME);
    }

    @Override
    public List<Goal> goals() {
        return List.of(Goal.linear("a match", "one of 35,000", FEW, MANY, FACTOR));
    }

    @Override
    public Results run(Bench bench, Schedule schedule) throws Exception {
        Setup setup = bench.canned().setup().withSmallHeap().withEntryKeys("partition-pushdown: {enabled: true}");
        return schedule.atMost(1, 3)
                .run(
                        bench.startAll(setup),
                        endpoint -> new Sample()
                                .with(FEW, seconds(endpoint, MATCHES / FACTOR, PARTITIONS / FACTOR))
                                .with(MANY, seconds(endpoint, MATCHES, PARTITIONS)));
    }

    private static double seconds(Endpoint endpoint, int matches, int partitions) throws Exception {
        try (ThriftClient client = endpoint.connect("alice")) {
            return Work.measure(endpoint, clock -> {
                        Reads.filteredPartitions(client, endpoint.database(), matches, partitions);
                        return 1;
                    })
                    .seconds();
        }
    }
}
