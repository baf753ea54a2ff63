package dev.wdproxy.distribution.benchmark;

import dev.wdproxy.distribution.harness.Child;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** The cost of a link in the chain. Two JVMs of one program differ by as much as the goal allows, however long they are measured. So each round has a new pair of them, and the uncertainty comes from the spread between rounds. */
final class TenPlugins implements Workload {
    private static final int PLUGINS = 10;
    private static final String WITH_PLUGINS = "wd with ten plugins";
    private static final int SHORT_TURNS_IN_ONE = 10;
    private static final int PAIRS_OF_TURNS = 20;

    @Override
    public String name() {
        return "plugins";
    }

    @Override
    public String title() {
        return "`get_table_req` on " + Reads.CONNECTIONS + " connections, with and without ten pass-through plugins";
    }

    @Override
    public boolean suits(String target) {
        return target.equals(PackagedWd.NAME);
    }

    @Override
    public List<Goal> goals() {
        return List.of(new Goal(
                "Under 3% of the rate (mean, and 95% confidence interval)",
                "%.1f%%", TenPlugins::percentLost, Estimate::mean, percent -> percent < 3));
    }

    @Override
    public Results run(Bench bench, Schedule schedule) throws Exception {
        Backend backend = bench.canned();
        Target wd = bench.targets().get(0);
        Results results = new Results();
        for (int round = 0; round < schedule.rounds(); round++) {
            System.err.print("#");
            try (Endpoint plain = bench.start(wd, backend.setup(), "wd");
                    Endpoint extended =
                            bench.start(wd, backend.setup().withPassThroughPlugins(PLUGINS), "wd-plugins")) {
                List<Endpoint> pair = List.of(plain, extended);
                alternate(pair, backend, Math.max(1, schedule.warmupRounds()), schedule.turn());
                checkPlugins(extended.proxy().orElseThrow());
                double[] rates =
                        alternate(pair, backend, PAIRS_OF_TURNS, schedule.turn().dividedBy(SHORT_TURNS_IN_ONE));
                results.add(PackagedWd.NAME, new Sample().with(Work.RATE, rates[0]));
                results.add(WITH_PLUGINS, new Sample().with(Work.RATE, rates[1]));
            }
        }
        return results;
    }

    /** Each one's mean rate. The order is A B, B A, and so on, which cancels a steady drift. */
    private static double[] alternate(List<Endpoint> pair, Backend backend, int turnsEach, Duration turn)
            throws Exception {
        double[] rates = new double[2];
        for (int i = 0; i < 2 * turnsEach; i++) {
            int which = (i + 1) / 2 % 2;
            rates[which] += Reads.tables(pair.get(which), backend, turn).callsASecond() / turnsEach;
        }
        return rates;
    }

    private static void checkPlugins(Child wd) throws IOException {
        long called = wd.log()
                .lines()
                .filter(line -> line.endsWith(PassThrough.FIRST_CALL))
                .distinct()
                .count();
        if (called != PLUGINS) {
            throw wd.failure("passed calls through " + called + " of the " + PLUGINS + " plugins");
        }
    }

    private static List<Double> percentLost(Results results) {
        return results.ratios(WITH_PLUGINS, PackagedWd.NAME, Work.RATE).stream()
                .map(ratio -> 100 * (1 - ratio))
                .toList();
    }
}
