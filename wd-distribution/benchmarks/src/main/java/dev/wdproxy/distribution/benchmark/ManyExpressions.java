package dev.wdproxy.distribution.benchmark;

import static com.google.common.base.Preconditions.checkState;
import static java.util.stream.Collectors.joining;

import dev.wdproxy.distribution.harness.ThriftClient;
import java.time.Duration;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Two files show the same databases, one by name and one by regular expression. */
final class ManyExpressions implements Workload {
    private static final int DATABASES = 50_000;
    private static final int SHOWN = 5_000;
    private static final String PLAIN = "wd with plain names";

    /** What tells them apart is at the start, at the end, and in the middle. */
    private static final List<String> SHAPES = List.of("team_#_.*", ".*_#_data", "(team|dept)_#_[a-z]+");

    private record Variant(String name, Endpoint endpoint) {}

    @Override
    public String name() {
        return "expressions";
    }

    @Override
    public String title() {
        return "`get_all_databases` over 50,000 databases, with 5,000 expressions in `mapped-databases`";
    }

    @Override
    public boolean suits(String target) {
        return target.equals(PackagedWd.NAME);
    }

    @Override
    public List<Goal> goals() {
        return List.of(
                Goal.against(PLAIN, "At most twice the CPU of plain names", Work.CPU_MILLIS, ratio -> ratio <= 2));
    }

    @Override
    public Results run(Bench bench, Schedule schedule) throws Exception {
        Setup setup = Setup.of(List.of(
                        bench.canned(1, Duration.ZERO).ports().get(0),
                        bench.canned(1, Duration.ZERO, DATABASES).ports().get(0)))
                .withSmallHeap();
        Target wd = bench.targets().get(0);
        Setup names = setup.withEntryKeys(mapped(Catalog::moreDatabase));
        Setup expressions = setup.withEntryKeys(
                mapped(index -> SHAPES.get(index % SHAPES.size()).replace("#", Catalog.value(index))));
        List<Variant> variants = List.of(
                new Variant(PLAIN, bench.start(wd, names, "wd-names")),
                new Variant(wd.name(), bench.start(wd, expressions, wd.name())));
        List<String> expected = Stream.concat(
                        Stream.of(Catalog.DATABASE),
                        shown().mapToObj(index -> Setup.prefix(1) + Catalog.moreDatabase(index)))
                .sorted()
                .toList();
        return schedule.atMost(1, 3)
                .run(variants, Variant::name, variant -> list(variant.endpoint(), expected, schedule.turn()));
    }

    private static IntStream shown() {
        return IntStream.range(0, SHOWN).map(index -> index * (DATABASES / SHOWN));
    }

    private static String mapped(IntFunction<String> item) {
        return shown().mapToObj(item).collect(joining("', '", "mapped-databases: ['", "']"));
    }

    private static Sample list(Endpoint endpoint, List<String> expected, Duration duration) throws Exception {
        try (ThriftClient client = endpoint.connect("alice")) {
            return Work.measure(endpoint, clock -> {
                        long calls = 0;
                        do {
                            List<String> names =
                                    client.get_all_databases().stream().sorted().toList();
                            checkState(expected.equals(names), "Got a wrong listing, of %s databases", names.size());
                            calls++;
                        } while (clock.elapsed().compareTo(duration) < 0);
                        return calls;
                    })
                    .asTime();
        }
    }
}
