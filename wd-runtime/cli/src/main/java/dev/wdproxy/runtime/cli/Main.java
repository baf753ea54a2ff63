package dev.wdproxy.runtime.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wdproxy.runtime.DryRun;
import dev.wdproxy.runtime.Proxy;
import dev.wdproxy.runtime.config.ConfigurationException;
import dev.wdproxy.runtime.memory.OutOfMemory;
import dev.wdproxy.runtime.server.LoggingSetup;
import dev.wdproxy.runtime.server.Preloader;
import dev.wdproxy.spi.command.CommandException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.logging.log4j.core.selector.BasicContextSelector;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** {@code bin/wd}. */
@Command(
        name = "wd",
        description = "A Hive metastore federation proxy.",
        mixinStandardHelpOptions = true,
        scope = CommandLine.ScopeType.INHERIT,
        versionProvider = Main.Version.class,
        subcommands = {Serve.class, Check.class, Explain.class, Plugins.class, Assemble.class},
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {
            Exit.OK + ":Success",
            Exit.FAILURE + ":A failure, such as a file that cannot be written",
            Exit.CONFIGURATION + ":A mistake in the configuration or the plugins",
            Exit.UNREACHABLE + ":wd, a metastore or the state store is down",
            Exit.USAGE + ":A mistake in the command"
        })
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        OutOfMemory.haltWhenUncaught();
        // Guice defines classes through sun.misc.Unsafe, of which Java 25 warns. Reflection does for wd's wiring.
        System.setProperty("guice_bytecode_gen_option", "DISABLED");
        PrintWriter out = new PrintWriter(System.out, true, UTF_8);
        boolean serves = args.length > 0 && args[0].equals("serve");
        if (serves) {
            Preloader.start();
        }
        if (!serves) {
            System.setProperty("log4j2.configurationFile", "classpath:dev/wdproxy/runtime/cli/log4j2.xml");
            System.setProperty("log4j2.contextSelector", BasicContextSelector.class.getName());
            // What a plugin's library prints must not land in the report.
            System.setOut(System.err);
        } else if (System.getProperty("log4j2.configurationFile") == null) {
            Path file = new Installation().home().resolve("conf/log4j2.xml");
            // As a URI, since Log4j splits a path at its commas.
            System.setProperty(
                    "log4j2.configurationFile", file.toUri().toString().replace(",", "%2C"));
            System.setProperty(LoggingSetup.DEFAULT_FILE, file.toString());
        }
        System.exit(run(out, new PrintWriter(System.err, true, UTF_8), args));
    }

    /** Runs a command on the installation that the system property {@code wd.home} names. Returns its exit code. */
    public static int run(PrintWriter out, PrintWriter err, String... args) {
        boolean json = List.of(args).contains(Output.JSON);
        CommandLine wd = new CommandLine(new Main()).setOut(out).setErr(err);
        String first = args.length == 0 ? "" : args[0];
        // Only then are plugins loaded here, so that they cannot slow or break wd's own commands.
        if (!wd.getSubcommands().containsKey(first) && !first.matches("--version|-V")) {
            try {
                PluginCommands.install(wd, first);
            } catch (ConfigurationException e) {
                return flushed(failed(e, wd, json), out, err);
            }
        }
        // In a command that reads the configuration, an unknown option overrides a key.
        wd.getSubcommands().values().stream()
                .filter(command -> command.getCommandSpec().findOption(Installation.FEDERATION) != null)
                .forEach(command -> command.setUnmatchedArgumentsAllowed(true));
        int exitCode = wd.setOut(out)
                .setErr(err)
                .setExpandAtFiles(false)
                .setParameterExceptionHandler((mistake, all) -> misused(mistake, json))
                .setExecutionExceptionHandler((failure, command, parsed) -> failed(failure, command, json))
                .execute(args);
        return flushed(exitCode, out, err);
    }

    private static int flushed(int exitCode, PrintWriter out, PrintWriter err) {
        out.flush();
        err.flush();
        return exitCode;
    }

    private static int misused(ParameterException mistake, boolean json) {
        CommandLine command = mistake.getCommandLine();
        if (json) {
            return Output.json(command, Exit.USAGE, List.of(String.valueOf(mistake.getMessage())), Map.of());
        }
        command.getErr().println("wd: " + mistake.getMessage());
        if (command.getParent() != null) {
            UnmatchedArgumentException.printSuggestions(mistake, command.getErr());
            command.getErr().println("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
        } else if (!UnmatchedArgumentException.printSuggestions(mistake, command.getErr())) {
            command.usage(command.getErr());
        }
        return Exit.USAGE;
    }

    private static int failed(Exception failure, CommandLine command, boolean json) {
        if (failure instanceof ConfigurationException mistaken) {
            if (json) {
                return Output.json(command, Exit.CONFIGURATION, mistaken.problems(), Map.of());
            }
            command.getErr().println("wd: " + failure.getMessage());
            return Exit.CONFIGURATION;
        }
        if (failure instanceof CommandException || failure instanceof DryRun.StateUnreadableException) {
            int exitCode = failure instanceof CommandException stated ? stated.exitCode() : Exit.UNREACHABLE;
            String reason = Output.printable(String.valueOf(failure.getMessage()));
            if (exitCode == Exit.USAGE) {
                return misused(new ParameterException(command, reason), json);
            }
            command.getErr().println("wd: " + reason);
            return json ? Output.json(command, exitCode, List.of(reason), Map.of()) : exitCode;
        }
        if (failure instanceof IOException || failure instanceof UncheckedIOException) {
            command.getErr().println("wd: " + failure);
        } else {
            failure.printStackTrace(command.getErr());
        }
        return json ? Output.json(command, Exit.FAILURE, List.of(failure.toString()), Map.of()) : Exit.FAILURE;
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"wd " + Proxy.version()};
        }
    }
}
