package dev.wdproxy.distribution.benchmark;

import dev.wdproxy.distribution.harness.ThriftClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A listing must come before a client gives up. No round is a warm-up, since the first after the freeze is the test. */
final class FrozenListing implements Workload {

    @Override
    public String name() {
        return "frozen";
    }

    @Override
    public String title() {
        return "`get_all_databases` over two metastores that answer and one that has frozen";
    }

    @Override
    public boolean suits(String target) {
        return Target.federates(target);
    }

    @Override
    public List<Goal> goals() {
        return List.of(
                Goal.of("Under 5,000 ms", Work.MILLIS, millis -> millis < 5000).inEveryRound());
    }

    @Override
    public Results run(Bench bench, Schedule schedule) throws Exception {
        List<Integer> ports = new ArrayList<>(bench.canned().ports());
        int answering = ports.size();
        CannedBackend frozen = bench.canned(1, Duration.ZERO);
        ports.addAll(frozen.ports());
        List<Endpoint> endpoints = bench.startAll(Setup.of(ports));
        for (Endpoint endpoint : endpoints) {
            list(endpoint, ports.size());
        }
        frozen.freeze(bench.folder().resolve("freeze.log"));
        // The first round meets wd's pooled connection, and the second has to open one.
        // wd lists the frozen one's last known names, where Waggle Dance leaves it out.
        return schedule.atMost(0, 2)
                .run(
                        endpoints,
                        endpoint -> list(endpoint, endpoint.name().equals(PackagedWd.NAME) ? ports.size() : answering));
    }

    private static Sample list(Endpoint endpoint, int metastores) throws Exception {
        try (ThriftClient client = ThriftClient.connect(endpoint.port())) {
            return new Sample()
                    .with(
                            Work.MILLIS,
                            Reads.databases(endpoint, client, metastores).millisACall());
        }
    }
}
