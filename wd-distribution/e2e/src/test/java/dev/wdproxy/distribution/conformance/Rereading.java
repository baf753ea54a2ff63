package dev.wdproxy.distribution.conformance;

import dev.wdproxy.distribution.conformance.Script.Case;
import dev.wdproxy.distribution.conformance.Script.Kind;
import dev.wdproxy.distribution.conformance.Script.Step;
import dev.wdproxy.distribution.harness.SqlSession;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A query of what a case wrote, for a reader other than its writer. */
record Rereading(Cell cell, Case written, Step query, Client reader, Route way) {
    static List<Rereading> of(Run run) {
        Cell cell = run.cell;
        Store owner = cell.route().owner();
        List<Rereading> all = new ArrayList<>();
        for (Case each : run.outcomes.keySet()) {
            for (Step step : run.completed(each) ? each.steps() : List.<Step>of()) {
                if (step.kind() == Kind.AGAIN) {
                    all.add(new Rereading(cell, each, step, cell.engine().otherReader, cell.route()));
                }
                // No engine here speaks to Glue by itself.
                if ((step.kind() == Kind.AGAIN || step.kind() == Kind.OWN) && owner != Store.GLUE) {
                    Client reader = cell.engine().directReader(owner, step.kind());
                    all.add(new Rereading(cell, each, step, reader, Route.direct(owner)));
                }
            }
        }
        return all;
    }

    Optional<String> fault(SqlSession session) throws IOException {
        String sql = way.isDirect() ? cell.expandDirect(query.text()) : cell.expand(query.text());
        String which = "%s\n  read again by %s on %s ".formatted(query.text(), reader, way);
        try {
            List<String> rows = session.sql(sql).stream().sorted().toList();
            return rows.equals(query.rows().stream().sorted().toList())
                    ? Optional.empty()
                    : Optional.of(which + "gives " + rows + ", not " + query.rows());
        } catch (SQLException e) {
            return Optional.of(which + "fails: " + e.getMessage());
        }
    }
}
