package dev.wdproxy.plugin.status;

import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.command.Argument;
import dev.wdproxy.spi.command.Command;
import dev.wdproxy.spi.command.CommandException;
import dev.wdproxy.spi.command.Invocation;
import dev.wdproxy.spi.http.Access;
import dev.wdproxy.spi.metrics.RuntimeStatus;
import dev.wdproxy.spi.metrics.RuntimeStatus.Availability;
import dev.wdproxy.spi.metrics.RuntimeStatus.Pool;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** {@code bin/wd status}, and the handler in the running wd that answers it. */
final class StatusCommand {
    static final Command COMMAND = new Command(
            "status",
            "Shows the running wd's metastores, clients and last reload.",
            List.of(
                    Argument.optionalParameter("METASTORE", "Shows only this metastore."),
                    Argument.flag("--json", "Prints one JSON object, for errors too.")),
            StatusCommand::run);

    private static final String PATH = "/api/status-page/report";

    private StatusCommand() {}

    /** The handler's JSON. */
    public record Report(
            int clients, List<Row> metastores, @Nullable Reload lastReload) {}

    public record Row(
            String name, Availability state, @Nullable String hiveVersion, int busy, int waiting) {}

    /** Unlike the public page, it has the messages: they go only to the holder of the admin token. */
    public record Reload(String time, boolean applied, List<String> messages) {}

    static void serve(PluginContext context) {
        context.httpPort().handle(PATH, Access.ADMIN, (request, response) -> {
            RuntimeStatus status = context.status();
            response.json(new Report(
                    status.clientConnections(),
                    context.metastores().stream()
                            .map(metastore -> row(status, metastore))
                            .toList(),
                    status.lastReload()
                            .map(last -> new Reload(last.time().toString(), last.applied(), last.messages()))
                            .orElse(null)));
            status.pollSoon();
        });
    }

    private static Row row(RuntimeStatus status, Metastore metastore) {
        List<Pool> pools = status.pools().stream()
                .filter(pool -> pool.metastore().equals(metastore))
                .toList();
        return new Row(
                metastore.name(),
                status.availability(metastore),
                status.hiveVersion(metastore).map(Object::toString).orElse(null),
                pools.stream().mapToInt(Pool::busy).sum(),
                pools.stream().mapToInt(Pool::waiting).sum());
    }

    private static int run(Invocation invocation) throws IOException, InterruptedException {
        Report report = invocation.server().get(PATH).json(Report.class);
        List<Row> rows = report.metastores().stream()
                .filter(row -> invocation
                        .value("METASTORE")
                        .map(row.name()::equalsIgnoreCase)
                        .orElse(true))
                .toList();
        if (rows.isEmpty() && invocation.has("METASTORE")) {
            throw new CommandException(
                    CommandException.USAGE,
                    "the running wd has no such metastore; it has "
                            + report.metastores().stream().map(Row::name).toList());
        }
        List<String> errors = rows.stream()
                .filter(row -> row.state() == Availability.UNAVAILABLE)
                .map(row -> "metastore '" + row.name() + "' is unavailable")
                .toList();
        int exitCode = errors.isEmpty() ? 0 : CommandException.UNREACHABLE;
        Report shown = new Report(report.clients(), rows, report.lastReload());
        if (invocation.has("--json")) {
            return invocation.printJson(exitCode, errors, shown);
        }
        printText(shown, invocation.out());
        return exitCode;
    }

    private static void printText(Report report, PrintWriter out) {
        out.println("Clients: " + report.clients());
        out.println("Metastores, as last polled:");
        for (Row row : report.metastores()) {
            print(
                    out,
                    "  " + row.name() + ": " + row.state().name().toLowerCase(Locale.ROOT)
                            + (row.hiveVersion() == null ? "" : ", Hive " + row.hiveVersion())
                            + ", " + row.busy() + " calls running, " + row.waiting() + " waiting");
        }
        Reload reload = report.lastReload();
        if (reload != null) {
            out.println("Last reload: " + (reload.applied() ? "applied" : "refused") + " at " + reload.time());
            reload.messages().forEach(message -> print(out, "  " + message));
        }
    }

    /** Text from a file must not control the terminal. */
    private static void print(PrintWriter out, String line) {
        out.println(line.replaceAll("\\p{Cc}", "?"));
    }
}
