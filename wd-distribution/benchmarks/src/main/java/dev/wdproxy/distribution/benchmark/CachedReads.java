package dev.wdproxy.distribution.benchmark;

import java.util.List;

/** The same reads again and again, which is what the cache is for. */
final class CachedReads implements Workload {
    @Override
    public String name() {
        return "cache";
    }

    @Override
    public String title() {
        return "As `real`, with `cache: {}` in the metastore's entry";
    }

    @Override
    public boolean suits(String target) {
        return target.equals(Direct.NAME) || target.equals(PackagedWd.NAME);
    }

    @Override
    public List<Goal> goals() {
        return List.of(
                Goal.against(
                        Direct.NAME,
                        "The table at least 10 times as fast as direct",
                        RealReads.TABLES,
                        ratio -> ratio >= 10),
                Goal.against(
                        Direct.NAME,
                        "Its partitions at least 10 times as fast as direct",
                        RealReads.PARTITIONS,
                        ratio -> ratio >= 10));
    }

    @Override
    public Results run(Bench bench, Schedule schedule) throws Exception {
        Backend backend = bench.real();
        return schedule.run(
                bench.startAll(backend.setup().withEntryKeys("cache: {}")),
                endpoint -> RealReads.turn(endpoint, backend, schedule.turn()));
    }
}
