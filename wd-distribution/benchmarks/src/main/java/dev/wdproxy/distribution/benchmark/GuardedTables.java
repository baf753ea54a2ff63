package dev.wdproxy.distribution.benchmark;

import dev.wdproxy.distribution.harness.ThriftClient;
import java.util.List;
import java.util.function.UnaryOperator;

/** Many callers at once list more tables than the heap could hold as objects, and a guard judges each row. */
record GuardedTables(String name, String guard, UnaryOperator<Setup> configure) implements Workload {
    private static final int CALLERS = 24;
    private static final int FEW = 50_000;
    private static final int MANY = 200_000;
    private static final Figure FEW_SECONDS = Figure.plain("50,000 tables, s", "%.2f");
    private static final Figure MANY_SECONDS = Figure.plain("200,000 tables, s", "%.2f");
    private static final Figure CPU = Figure.plain("Proxy's CPU for the 200,000, s", "%.2f");

    static final GuardedTables MAPPED = new GuardedTables(
            "mapped-tables",
            "`mapped-tables`",
            setup -> setup.withEntryKeys("mapped-tables:", shown(FEW), shown(MANY)));

    static final GuardedTables DENIED = new GuardedTables(
            "denied-tables",
            "a `deny` rule",
            setup -> setup.withFileKeys(
                    "user-policy:",
                    "  trust-set-ugi: true",
                    "  rules:",
                    "  - {allow: [read], users: ['*']}",
                    "  - {deny: [read], users: ['*'], tables: ['" + ManyTables.HIDDEN + "']}"));

    private static String shown(int count) {
        return "- {database: %s, mapped-tables: ['%s']}".formatted(ManyTables.database(count), ManyTables.SHOWN);
    }

    @Override
    public String title() {
        return CALLERS + " callers list 200,000 tables at once, of which " + guard + " hides a tenth";
    }

    @Override
    public boolean suits(String target) {
        return target.equals(PackagedWd.NAME);
    }

    @Override
    public List<Goal> goals() {
        return List.of(Goal.linear("a table", "one of 50,000", FEW_SECONDS, MANY_SECONDS, (double) MANY / FEW));
    }

    @Override
    public Results run(Bench bench, Schedule schedule) throws Exception {
        List<Endpoint> endpoints =
                bench.startAll(configure.apply(bench.canned().setup().withSmallHeap()));
        // Or the small size would pay for compiling, and so flatter the large one.
        list(endpoints.get(0), FEW);
        return schedule.atMost(0, 1).run(endpoints, endpoint -> {
            Work few = list(endpoint, FEW);
            Work many = list(endpoint, MANY);
            return new Sample()
                    .with(FEW_SECONDS, few.seconds())
                    .with(MANY_SECONDS, many.seconds())
                    .with(CPU, many.cpuSeconds());
        });
    }

    private static Work list(Endpoint endpoint, int count) throws Exception {
        return Work.measure(
                endpoint,
                clock -> Work.onThreads(CALLERS, () -> {
                    try (ThriftClient client = endpoint.connect("alice")) {
                        ManyTables.listGuarded(client, Setup.prefix(1), count);
                    }
                    return 1L;
                }));
    }
}
