package dev.wdproxy.runtime.cli;

import static com.google.common.base.Preconditions.checkArgument;

import dev.wdproxy.runtime.DryRun;
import dev.wdproxy.runtime.backend.ContextLoader;
import dev.wdproxy.runtime.client.HttpAdminClient;
import dev.wdproxy.runtime.client.ServerAddress;
import dev.wdproxy.runtime.config.Configuration;
import dev.wdproxy.runtime.config.ConfigurationException;
import dev.wdproxy.runtime.config.Sources;
import dev.wdproxy.runtime.generation.Generation;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.command.AdminClient;
import dev.wdproxy.spi.command.Argument;
import dev.wdproxy.spi.command.Command;
import dev.wdproxy.spi.command.CommandException;
import dev.wdproxy.spi.command.Invocation;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** Adapts a plugin's command to picocli, and runs it. */
final class PluginCommand implements Callable<Integer>, Invocation {
    private static final Argument URL = Argument.option(
            "--url",
            "URL",
            "The running wd's HTTP port, such as https://wd.example.com:18000. By default, the one in the files.");

    /** Finds a mistake that is on the command line, or in or near a key that says how to reach wd. */
    private static final Pattern ABOUT_THE_CONNECTION =
            Pattern.compile("^command line|(: | in |')(server|management|endpoint|admin-token|tls)([.:;']|$)");

    final Plugin plugin;
    final CommandSpec spec = CommandSpec.wrapWithoutInspection(this);
    private final Command command;
    private final List<Plugin> installed;
    private final Installation installation = new Installation();
    private final Map<String, ArgSpec> arguments = new HashMap<>();
    private @Nullable AdminClient client;

    PluginCommand(Plugin plugin, Command command, List<Plugin> installed) {
        this.plugin = plugin;
        this.command = command;
        this.installed = installed;
        spec.name(command.name()).usageMessage().description(literal(command.description()));
        spec.addMixin("installation", CommandSpec.forAnnotatedObject(installation));
        installation.command = spec;
        add(URL);
        command.arguments().forEach(this::add);
    }

    private void add(Argument argument) {
        String name = argument.name();
        checkArgument(
                !arguments.containsKey(name) && spec.findOption(name) == null && !name.matches("--(help|version)"),
                "the name %s is taken",
                name);
        String description = literal(argument.description());
        boolean isRequired = argument.kind() == Argument.Kind.PARAMETER;
        ArgSpec declared = switch (argument.kind()) {
            case FLAG ->
                OptionSpec.builder(name)
                        .type(Boolean.class)
                        .arity("0")
                        .description(description)
                        .build();
            case OPTION ->
                OptionSpec.builder(name)
                        .type(String.class)
                        .arity("1")
                        .paramLabel(argument.label())
                        .description(description)
                        .build();
            case PARAMETER, OPTIONAL_PARAMETER ->
                PositionalParamSpec.builder()
                        .index(String.valueOf(spec.positionalParameters().size()))
                        .type(String.class)
                        .arity(isRequired ? "1" : "0..1")
                        .required(isRequired)
                        .paramLabel(argument.label())
                        .description(description)
                        .build();
        };
        spec.add(declared);
        arguments.put(name, declared);
    }

    /** Escapes picocli's format specifiers and variables. */
    private static String literal(String text) {
        return text.replace("%", "%%").replace("${", "$${");
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        // Read here, so that a misspelt option stops even a command that never asks the server.
        Map<String, String> overrides = installation.overrides();
        if (overrides.keySet().stream()
                .anyMatch(key -> key.replaceAll("[-_]", "").equalsIgnoreCase("admintoken"))) {
            throw new CommandException(
                    Exit.USAGE,
                    "other users can read a command line, so admin-token must be in the server file;"
                            + " there it may be a variable, as in admin-token: ${ADMIN_TOKEN}");
        }
        ContextLoader scope = new ContextLoader(plugin.getClass().getClassLoader());
        try (scope) {
            return command.runner().run(this);
        }
    }

    @Override
    public Optional<String> value(String name) {
        ArgSpec declared = arguments.get(name);
        if (declared == null) {
            throw new IllegalArgumentException("the command '" + command.name() + "' does not declare " + name);
        }
        Object value = declared.getValue();
        return value == null || Boolean.FALSE.equals(value) ? Optional.empty() : Optional.of(value.toString());
    }

    @Override
    public PrintWriter out() {
        return spec.commandLine().getOut();
    }

    @Override
    public PrintWriter err() {
        return spec.commandLine().getErr();
    }

    @Override
    public int printJson(int exitCode, List<String> errors, Object report) {
        return Output.json(spec.commandLine(), exitCode, errors, report);
    }

    @Override
    public AdminClient server() throws CommandException {
        if (client == null) {
            Optional<String> given = value(URL.name());
            Optional<URI> url = given.isPresent() ? Optional.of(ServerAddress.parse(given.get())) : Optional.empty();
            if (url.filter(ServerAddress::isExposed).isPresent()) {
                Output.warn(spec.commandLine(), "the admin-token is sent unencrypted, since --url is not https");
            }
            Sources sources = installation.sources();
            // The runtime's libraries must not look for their classes in the plugin's folder.
            ContextLoader scope = new ContextLoader(getClass().getClassLoader());
            try (scope) {
                client = connect(sources, url);
            }
        }
        return client;
    }

    /** A running wd refuses a mistaken edit and carries on, so only a mistake in how to reach it stops a command. */
    private AdminClient connect(Sources sources, Optional<URI> url) throws CommandException {
        try (DryRun run = new DryRun(sources, installed, installation.home())) {
            return HttpAdminClient.of(run.chain().generation(), url);
        } catch (ConfigurationException mistakes) {
            try (DryRun run = new DryRun(DryRun.bare(), installed, installation.home())) {
                Generation settings = run.settingsOf(
                        parsable(sources),
                        installed,
                        found -> found.problems().stream().noneMatch(ABOUT_THE_CONNECTION.asPredicate()));
                mistakes.problems().forEach(problem -> Output.warn(spec.commandLine(), problem));
                return HttpAdminClient.of(settings, url);
            }
        }
    }

    /** Both files, or the server file alone if the federation file cannot be parsed. */
    private static Configuration parsable(Sources sources) {
        try {
            return new Configuration(sources);
        } catch (ConfigurationException e) {
            return new Configuration(sources.with(sources.files().subList(0, 1)));
        }
    }
}
