package dev.wdproxy.runtime.cli;

import dev.wdproxy.runtime.DryRun;
import dev.wdproxy.runtime.Proxy;
import dev.wdproxy.runtime.config.DeclaredKey;
import dev.wdproxy.runtime.loader.PluginLoader;
import dev.wdproxy.spi.Plugin;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "plugins", description = "Lists the installed plugins, with their versions and keys.")
final class Plugins implements Callable<Integer> {
    @Mixin
    Output output = new Output();

    record Installed(String name, String version, String folder, List<Key> keys) {}

    /** A key. Its level is "server" for the server file, or "metastore" for an entry. */
    record Key(String level, String key, @Nullable String defaultValue) {}

    @Override
    public Integer call() {
        Path home = new Installation().home();
        List<Installed> installed = new ArrayList<>();
        try (DryRun run = new DryRun(DryRun.bare(), List.of(), home)) {
            for (PluginLoader.Folder folder : PluginLoader.folders(home.resolve("plugins"), Proxy.version())) {
                for (Plugin plugin : folder.plugins()) {
                    DryRun.Keys keys = run.keysOf(plugin);
                    installed.add(new Installed(
                            plugin.name(),
                            PluginLoader.versionOf(plugin),
                            folder.path().toString(),
                            Stream.concat(keys("server", keys.server()), keys("metastore", keys.metastore()))
                                    .toList()));
                }
            }
        }
        if (output.json) {
            return output.json(Exit.OK, List.of(), Map.of("plugins", installed));
        }
        if (installed.isEmpty()) {
            output.line("No plugin is installed in " + home.resolve("plugins"));
        }
        installed.forEach(this::print);
        return Exit.OK;
    }

    private static Stream<Key> keys(String level, List<DeclaredKey> keys) {
        return keys.stream().map(key -> new Key(level, key.key(), key.fallback().orElse(null)));
    }

    private void print(Installed plugin) {
        output.line(plugin.name() + " " + plugin.version());
        for (Key key : plugin.keys()) {
            String fallback = key.defaultValue();
            output.line(String.format(
                    "  %-10s %s%s",
                    key.level(), key.key(), fallback == null || fallback.isEmpty() ? "" : " = " + fallback));
        }
    }
}
