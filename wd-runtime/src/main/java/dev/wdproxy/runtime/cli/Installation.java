package dev.wdproxy.runtime.cli;

import com.google.common.collect.Maps;
import dev.wdproxy.runtime.Proxy;
import dev.wdproxy.runtime.config.ConfigurationException;
import dev.wdproxy.runtime.config.Source;
import dev.wdproxy.runtime.config.Sources;
import dev.wdproxy.runtime.plugin.PluginLoader;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.naming.Names;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options that say which configuration and which plugins a command works on. */
final class Installation {
    @Option(
            names = "--server-config",
            paramLabel = "FILE",
            defaultValue = "${sys:server-config:-${env:SERVER_CONFIG}}",
            description = "The server file. Any of its keys can be overridden with --key=value.")
    @Nullable
    String serverConfig;

    @Option(
            names = "--federation-config",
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

    Sources sources() {
        if (federationConfig == null) {
            throw new ConfigurationException("name the federation file with --federation-config=FILE");
        }
        List<Source> files = new ArrayList<>();
        if (serverConfig != null) {
            files.add(file(serverConfig));
        }
        files.add(file(federationConfig));
        Map<String, String> pairs = new HashMap<>();
        for (String argument : command.commandLine().getUnmatchedArguments()) {
            int equals = argument.indexOf('=');
            if (!argument.startsWith("--") || equals < 3) {
                throw new ConfigurationException("expected --key=value, found " + Names.quoted(argument));
            }
            pairs.put(argument.substring(2, equals), argument.substring(equals + 1));
        }
        return new Sources(files, pairs, Maps.fromProperties(System.getProperties()), System.getenv());
    }

    private static Source file(String location) {
        String path = location.replaceFirst("^file:(//)?", "");
        if (path.matches("[a-zA-Z][\\w+.-]+://.*")) {
            throw new ConfigurationException(
                    "a configuration file must be local, not at a " + path.replaceFirst("://.*", "") + " URL");
        }
        return Source.of(Path.of(path));
    }
}
