package dev.wdproxy.distribution.conformance;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.wdproxy.distribution.conformance.Script.Case;
import dev.wdproxy.distribution.harness.Build;
import dev.wdproxy.distribution.harness.Parallel;
import dev.wdproxy.distribution.harness.SqlSession;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BiPredicate;
import java.util.function.Predicate;

/**
 * Runs some cells, two engines at a time, then reads again what they wrote. Logs and transcripts stay in target/NAME,
 * where faults.txt grows as the suite runs.
 */
final class Suite {
    private static final int LANES = 2;

    final Judge judge = new Judge();

    /** Each check by its name, with the faults that it found. */
    final Map<String, List<String>> checks = new TreeMap<>();

    private final Queue<Rereading> rereadings = new ConcurrentLinkedQueue<>();
    private final Lake lake;

    private Suite(Lake lake) {
        this.lake = lake;
    }

    static Suite run(String name, BiPredicate<Engine, Route> cells, Predicate<Case> cases) throws Exception {
        try (Lake lake = new Lake(Build.target().resolve(name))) {
            Suite suite = new Suite(lake);
            inLanes(List.of(Engine.values()), engine -> {
                List<Route> routes = Route.ALL.stream()
                        .filter(route -> cells.test(engine, route))
                        .toList();
                List<Case> chosen = Script.read(engine.script, engine.toString()).cases().stream()
                        .filter(cases)
                        .toList();
                if (!routes.isEmpty() && !chosen.isEmpty()) {
                    suite.run(engine, new Script(chosen), routes);
                }
            });
            Map<Client, List<Rereading>> byReader =
                    suite.rereadings.stream().collect(groupingBy(Rereading::reader, TreeMap::new, toList()));
            inLanes(byReader.keySet(), reader -> suite.reread(reader, byReader.get(reader)));
            return suite;
        }
    }

    private void run(Engine engine, Script script, List<Route> routes) throws Exception {
        Route home = Route.direct(engine.home);
        Path folder = Files.createDirectories(lake.home.resolve(engine.toString()));
        try (SqlSession session = engine.client.start(lake.uri(home), folder)) {
            session.connect(lake.uri(home));
            Run reference = Run.of(script, new Cell(engine, home, lake, folder), session);
            for (Case each : script.cases()) {
                record(reference.cell, each.name(), Judge.faultsOfReference(reference, each));
            }
            for (Route route : routes) {
                session.connect(lake.uri(route));
                Run run = Run.of(script, new Cell(engine, route, lake, folder), session);
                for (Case each : script.cases()) {
                    record(run.cell, each.name(), judge.faults(reference, run, each));
                }
                if (route.isPrefixed()) {
                    record(run.cell, "changes to the primary's namesakes", run.namesakes);
                }
                rereadings.addAll(Rereading.of(run));
            }
        }
    }

    private synchronized void record(Cell cell, String check, List<String> faults) throws IOException {
        String name = cell + ": " + check;
        checks.computeIfAbsent(name, unused -> new ArrayList<>()).addAll(faults);
        for (String fault : faults) {
            Files.writeString(lake.home.resolve("faults.txt"), "== " + name + "\n" + fault + "\n", CREATE, APPEND);
        }
    }

    private void reread(Client reader, List<Rereading> queries) throws Exception {
        Map<String, List<Rereading>> byUri = new TreeMap<>();
        for (Rereading query : queries) {
            byUri.computeIfAbsent(lake.uri(query.way()), unused -> new ArrayList<>())
                    .add(query);
        }
        Path folder = Files.createDirectories(
                lake.home.resolve("reader-" + reader.name().toLowerCase(Locale.ROOT)));
        try (SqlSession session = reader.start(byUri.keySet().iterator().next(), folder)) {
            for (Map.Entry<String, List<Rereading>> there : byUri.entrySet()) {
                session.connect(there.getKey());
                for (Rereading query : there.getValue()) {
                    record(
                            query.cell(),
                            query.written().name(),
                            query.fault(session).stream().toList());
                }
            }
        }
    }

    private interface Job<T> {
        void run(T item) throws Exception;
    }

    private static <T> void inLanes(Collection<T> items, Job<T> job) throws Exception {
        Queue<T> waiting = new ConcurrentLinkedQueue<>(items);
        Callable<Void> lane = () -> {
            for (T item = waiting.poll(); item != null; item = waiting.poll()) {
                job.run(item);
            }
            return null;
        };
        Parallel.run(Collections.nCopies(LANES, lane));
    }
}
