package dev.wdproxy.runtime.cli;

import dev.wdproxy.runtime.DryRun;
import dev.wdproxy.runtime.config.ConfigurationException;
import dev.wdproxy.runtime.config.Sources;
import dev.wdproxy.runtime.diagnosis.Connections;
import dev.wdproxy.runtime.diagnosis.Preflight;
import dev.wdproxy.runtime.generation.IdleChain;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.connect.Endpoint;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "check", description = "Validates the configuration, and prints the chain that it makes.")
final class Check implements Callable<Integer> {
    @Mixin
    Installation installation = new Installation();

    @Mixin
    Output output = new Output();

    @Option(
            names = "--connect",
            description = "Also tries each metastore and tunnel, and looks for clashing and shadowed databases.")
    boolean connect;

    record Report(
            List<String> chain,
            Set<String> ignoredKeys,
            List<String> unmarkedFiles,
            @Nullable Connections connections) {}

    @Override
    public Integer call() throws DryRun.StateUnreadableException {
        Sources sources = installation.sources();
        List<Plugin> plugins = installation.plugins();
        PluginCommands.of(plugins, output.command.root().subcommands().keySet())
                .problems()
                .forEach(output::warn);
        try (DryRun run = new DryRun(sources, plugins, installation.home())) {
            IdleChain chain = connect ? run.chainWithState() : run.chain();
            Preflight.run(chain, run.keepsStateInAFile(), installation.home());
            Connections connections = connect ? Connections.of(chain) : null;
            Report report = new Report(
                    chain.generation().pipeline().describe(),
                    chain.generation().ignoredKeys(),
                    run.snapshot().unmarkedFiles(),
                    connections);
            List<String> mistakes = chain.mistakes();
            int exitCode = connections == null || connections.complete() ? Exit.OK : Exit.UNREACHABLE;
            if (output.json) {
                return output.json(mistakes.isEmpty() ? exitCode : Exit.CONFIGURATION, mistakes, report);
            }
            if (mistakes.isEmpty()) {
                printChain(report);
            }
            if (connections != null) {
                print(connections);
            }
            if (!mistakes.isEmpty()) {
                throw new ConfigurationException(mistakes);
            }
            return exitCode;
        }
    }

    private void printChain(Report report) {
        output.line("The configuration is valid. The chain, in order:");
        report.chain().forEach(link -> output.line("  " + link));
        if (!report.ignoredKeys().isEmpty()) {
            output.line("Keys with no meaning in wd, which are ignored: " + String.join(", ", report.ignoredKeys()));
        }
        for (String file : report.unmarkedFiles()) {
            output.line(file + " does not end with the line '...', so a running wd would refuse an edit of it that"
                    + " deletes a restriction.");
        }
    }

    private void print(Connections connections) {
        output.line("Metastores:");
        for (Connections.Probe probe : connections.servers()) {
            String where = probe.metastore() + (probe.endpoint().equals(Endpoint.MAIN) ? "" : " " + probe.endpoint())
                    + " at " + probe.address() + (probe.tunnelled() ? " through its tunnel" : "");
            String outcome = probe.failure() != null
                    ? "DOWN: " + probe.failure()
                    : String.format(
                            Locale.ROOT,
                            "Hive %s%s, latency %.1f ms, first call %.0f ms",
                            probe.version(),
                            probe.versionPinned() ? " (by hive-version)" : "",
                            probe.latencyMillis(),
                            probe.connectMillis());
            output.line("  " + where + ": " + outcome);
        }
        output.line(connections.findings().isEmpty() ? "No name clashes, and no database is shadowed." : "Databases:");
        for (IdleChain.Cited finding : connections.findings()) {
            output.line("  " + finding.topic().name().toLowerCase(Locale.ROOT) + ": " + finding.location() + ": "
                    + finding.text());
        }
    }
}
