package dev.wdproxy.runtime.cli;

import com.google.common.collect.Maps;
import dev.wdproxy.runtime.DryRun;
import dev.wdproxy.runtime.Proxy;
import dev.wdproxy.runtime.config.ConfigurationException;
import dev.wdproxy.runtime.config.Source;
import dev.wdproxy.runtime.config.Sources;
import dev.wdproxy.runtime.loader.PluginLoader;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.naming.Names;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options that say which configuration and which plugins a command works on. */
final class Installation {
    static final String FEDERATION = "--federation-config";
    private static final String SERVER = "--server-config";

    @Option(
            names = SERVER,
            paramLabel = "FILE",
            defaultValue = "${sys:server-config:-${env:SERVER_CONFIG}}",
            description = "The server file. Any of its keys can be overridden with --key=value.")
    @Nullable
    String serverConfig;

    @Option(
            names = FEDERATION,
            paramLabel = "FILE",
            defaultValue = "${sys:federation-config:-${env:FEDERATION_CONFIG}}",
            description = "The federation file.")
    @Nullable
    String federationConfig;

    @Spec(Spec.Target.MIXEE)
    CommandSpec command = CommandSpec.create();

    Path home() {
        return Path.of(System.getProperty("wd.home", "."));
    }

    List<Plugin> plugins() {
        return PluginLoader.load(home().resolve("plugins"), Proxy.version());
    }

    /** Skips each folder that cannot be loaded, and reports why. */
    static List<Plugin> loadablePlugins(Consumer<String> problems) {
        Path directory = new Installation().home().resolve("plugins");
        Consumer<ConfigurationException> report = broken -> broken.problems().forEach(problems);
        try {
            return PluginLoader.pluginsOf(PluginLoader.folders(directory, Proxy.version(), report));
        } catch (ConfigurationException cannotBeListed) {
            report.accept(cannotBeListed);
            return List.of();
        }
    }

    DryRun dryRun() {
        return new DryRun(sources(), plugins(), home());
    }

    Sources sources() {
        Map<String, String> overrides = overrides();
        if (federationConfig == null) {
            throw misuse("name the federation file with " + FEDERATION + "=FILE");
        }
        return new Sources(
                files().values().stream().map(Source::of).toList(),
                overrides,
                Maps.fromProperties(System.getProperties()),
                System.getenv());
    }

    /** For a command that also works without configuration files. */
    Optional<Sources> sourcesIfNamed() {
        return federationConfig == null && serverConfig == null && overrides().isEmpty()
                ? Optional.empty()
                : Optional.of(sources());
    }

    /** The server file and then the federation file, keyed by their names in an archive. */
    Map<String, Path> files() {
        Map<String, Path> files = new LinkedHashMap<>();
        if (serverConfig != null) {
            files.put("wd-server.yml", file(SERVER, serverConfig));
        }
        if (federationConfig != null) {
            files.put("wd-federation.yml", file(FEDERATION, federationConfig));
        }
        return files;
    }

    /** The arguments of the form {@code --key=value}. Any other that picocli did not recognise is a usage error. */
    Map<String, String> overrides() {
        Map<String, String> pairs = new HashMap<>();
        for (String argument : command.commandLine().getUnmatchedArguments()) {
            int equals = argument.indexOf('=');
            String name = equals < 0 ? argument : argument.substring(0, equals);
            for (OptionSpec option : command.options()) {
                if (name.startsWith("-")
                        && LevenshteinDistance.getDefaultInstance().apply(name, option.longestName()) <= 2) {
                    throw misuse(
                            "unknown option " + Names.quoted(name) + "; did you mean " + option.longestName() + "?");
                }
            }
            if (!argument.startsWith("--") || equals < 3) {
                throw misuse("expected an option or --key=value, found " + Names.quoted(argument));
            }
            pairs.put(argument.substring(2, equals), argument.substring(equals + 1));
        }
        return pairs;
    }

    private ParameterException misuse(String message) {
        return new ParameterException(command.commandLine(), message);
    }

    private Path file(String option, String location) {
        if (location.isEmpty()) {
            throw misuse(option + " is empty; it takes a file");
        }
        String path = location.replaceFirst("^file:(//)?", "");
        if (path.matches("[a-zA-Z][\\w+.-]+://.*")) {
            throw new ConfigurationException(
                    "a configuration file must be local, not at a " + path.replaceFirst("://.*", "") + " URL");
        }
        return Path.of(path);
    }
}
