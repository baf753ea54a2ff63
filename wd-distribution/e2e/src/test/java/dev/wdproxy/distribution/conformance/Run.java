package dev.wdproxy.distribution.conformance;

import com.google.common.collect.Sets;
import dev.wdproxy.distribution.conformance.Script.Case;
import dev.wdproxy.distribution.conformance.Script.Kind;
import dev.wdproxy.distribution.conformance.Script.Step;
import dev.wdproxy.distribution.harness.Folders;
import dev.wdproxy.distribution.harness.SqlSession;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** A script, run in one cell. It records what happens, and judges nothing. */
final class Run {
    /** What a case that stops half-way must still undo. */
    private static final Pattern UNDO = Pattern.compile("USE default|RESET .*|SET .*\\$client");

    final Cell cell;
    final Map<Case, List<Outcome>> outcomes = new LinkedHashMap<>();

    /** What the run changed of the primary's namesakes. */
    final List<String> namesakes = new ArrayList<>();

    private final Set<Case> stopped = new HashSet<>();
    private final SqlSession session;

    private Run(Cell cell, SqlSession session) {
        this.cell = cell;
        this.session = session;
    }

    static Run of(Script script, Cell cell, SqlSession session) throws Exception {
        Run run = new Run(cell, session);
        Route route = cell.route();
        Files.createDirectories(cell.dir());
        cell.lake().createDatabase(route.owner(), cell.ownName());
        if (route.isPrefixed()) {
            cell.lake().createNamesakes(route.primary(), cell.ownName(), script.tables());
        }
        List<Object> before = run.readNamesakes();
        for (Case each : script.cases()) {
            run.run(each);
        }
        run.namesakes.addAll(changes(before, run.readNamesakes()));
        StringBuilder transcript = new StringBuilder();
        run.outcomes.values().forEach(all -> all.forEach(outcome -> transcript.append(outcome + "\n")));
        Files.writeString(cell.engineFolder().resolve(route + ".txt"), transcript);
        return run;
    }

    /** Whether the case ran to its end. */
    boolean completed(Case each) {
        return !stopped.contains(each);
    }

    private void run(Case each) throws Exception {
        List<Outcome> all = new ArrayList<>();
        outcomes.put(each, all);
        for (Step step : each.steps()) {
            switch (step.kind()) {
                case WRITE -> {
                    Files.createDirectories(path(step).getParent());
                    Files.write(path(step), step.rows());
                }
                case DELETE -> Folders.delete(path(step));
                case AGAIN, OWN -> {}
                case SUCCEEDS, FAILS -> {
                    Outcome outcome = run(step);
                    all.add(outcome);
                    // Later statements count on this one, unless it only reads.
                    if (outcome.failed() && step.kind() == Kind.SUCCEEDS && !step.isRead()) {
                        stopped.add(each);
                        for (Step undo : each.steps()) {
                            if (UNDO.matcher(undo.text()).matches()) {
                                run(undo);
                            }
                        }
                        return;
                    }
                }
            }
        }
    }

    private Outcome run(Step step) throws Exception {
        boolean watched = !step.isRead() && Differences.refusal(cell, step).isPresent();
        List<Object> metadata = watched ? readOwner() : List.of();
        Map<String, Set<String>> files = step.isRead() ? Map.of() : cell.files();
        List<String> rows = List.of();
        String error = null;
        try {
            rows = session.sql(cell.expand(step.text())).stream()
                    .flatMap(row -> cell.generalise(row).lines())
                    .toList();
        } catch (SQLException e) {
            error = cell.generalise(e.getMessage());
        }
        return new Outcome(
                step,
                step.isUnordered() ? rows.stream().sorted().toList() : rows,
                error,
                step.isRead() ? List.of() : changes(files, cell.files()),
                watched ? changes(metadata, readOwner()) : List.of());
    }

    private List<Object> readOwner() throws Exception {
        return cell.lake().metadata(cell.route().owner(), cell.ownName());
    }

    private List<Object> readNamesakes() throws Exception {
        return cell.route().isPrefixed() ? cell.lake().metadata(cell.route().primary(), cell.ownName()) : List.of();
    }

    private Path path(Step step) {
        return Path.of(URI.create(cell.expand(step.text())));
    }

    private List<String> changes(Map<String, Set<String>> before, Map<String, Set<String>> after) {
        return Sets.union(before.keySet(), after.keySet()).stream()
                .filter(folder -> !before.getOrDefault(folder, Set.of()).equals(after.getOrDefault(folder, Set.of())))
                .map(folder -> cell.generalise(folder) + " has "
                        + after.getOrDefault(folder, Set.of()).size())
                .sorted()
                .toList();
    }

    private static List<String> changes(List<Object> before, List<Object> after) {
        return Sets.symmetricDifference(Set.copyOf(before), Set.copyOf(after)).stream()
                .map(String::valueOf)
                .toList();
    }
}
