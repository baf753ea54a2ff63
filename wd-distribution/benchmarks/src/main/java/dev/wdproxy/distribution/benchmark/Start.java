package dev.wdproxy.distribution.benchmark;

import dev.wdproxy.distribution.harness.ThriftClient;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Each turn launches a target twice: as it was installed, and after {@link Target#withFasterStart}. */
final class Start implements Workload {
    private static final Launch FIRST = new Launch("as installed");
    private static final Launch ARCHIVED = new Launch("after wd archive-classes");

    @Override
    public String name() {
        return "start";
    }

    @Override
    public String title() {
        return "From launch to the first answer, and memory when idle after it";
    }

    @Override
    public boolean suits(String target) {
        return !target.equals(Direct.NAME);
    }

    @Override
    public List<Goal> goals() {
        return Stream.of(FIRST, ARCHIVED).flatMap(Launch::goals).toList();
    }

    @Override
    public Results run(Bench bench, Schedule schedule) throws Exception {
        Backend backend = bench.canned();
        // The client's and the backend's own first call is no part of a proxy's start.
        try (ThriftClient client = ThriftClient.connect(backend.setup().tablePort())) {
            Reads.table(client, backend.table(Catalog.DATABASE));
        }
        return schedule.atMost(1, 3).run(bench.targets(), Target::name, target -> {
            Sample sample = new Sample();
            FIRST.measure(bench, backend, target, sample);
            ARCHIVED.measure(bench, backend, target.withFasterStart(), sample);
            return sample;
        });
    }

    private record Launch(String name) {
        Figure seconds() {
            return Figure.compared("Time to the first answer " + name + ", s", "%.2f");
        }

        Figure resident() {
            return Figure.plain("Resident memory " + name + ", MB", "%,.0f");
        }

        Stream<Goal> goals() {
            return Stream.of(
                    Goal.against(
                            WaggleDance.NAME,
                            "At most a third of Waggle Dance's time, " + name,
                            seconds(),
                            ratio -> ratio <= 1.0 / 3),
                    Goal.of("Under 150 MB, " + name, resident(), megabytes -> megabytes < 150));
        }

        void measure(Bench bench, Backend backend, Target target, Sample sample) throws Exception {
            try (Endpoint endpoint = bench.start(target, backend.setup(), target.name());
                    ThriftClient client = ThriftClient.connect(endpoint.port())) {
                Reads.table(client, backend.table(endpoint.database()));
                sample.with(seconds(), (System.nanoTime() - endpoint.launched()) / 1e9);
                if (target instanceof PackagedWd) {
                    // Its memory must include the HTTP server's.
                    endpoint.proxy().orElseThrow().awaitLog(Pattern.compile("Listening on"));
                }
                sample.with(resident(), endpoint.idleResidentMegabytes());
            }
        }
    }
}
