package dev.wdproxy.runtime.cli;

import dev.wdproxy.runtime.assembly.Assembler;
import dev.wdproxy.runtime.assembly.AssemblyRequest;
import dev.wdproxy.runtime.config.Sources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

@Command(name = "assemble", description = "Makes an archive of wd with the plugins that you name, or that files need.")
final class Assemble implements Callable<Integer> {
    @Mixin
    Installation installation = new Installation();

    @Mixin
    Output output = new Output();

    @Option(
            names = {"-o", "--output"},
            required = true,
            paramLabel = "FILE",
            description = "The .tgz to write.")
    Path archive = Path.of("");

    @Option(
            names = "--plugins",
            split = ",",
            paramLabel = "NAME",
            description = "Exactly these installed plugins. Without it, those that the configuration needs.")
    @Nullable
    Set<String> exactly;

    @Option(names = "--with", split = ",", paramLabel = "NAME", description = "These installed plugins as well.")
    Set<String> with = new TreeSet<>();

    @Option(names = "--without", split = ",", paramLabel = "NAME", description = "Not these, even if they are guards.")
    Set<String> without = new TreeSet<>();

    @Option(names = "--add", paramLabel = "PATH", description = "A plugin of your own: its folder, or its one jar.")
    List<Path> own = new ArrayList<>();

    @Option(names = "--include-config", description = "Copies the configuration files, secrets and all, into conf/.")
    boolean includeConfig;

    @Option(names = "--allow-secrets", description = "Copies keys, keytabs and the like that lie in plugins' folders.")
    boolean allowSecrets;

    @Override
    public Integer call() throws IOException {
        Optional<Sources> configuration = installation.sourcesIfNamed();
        if (configuration.isEmpty() && (exactly == null || includeConfig)) {
            throw new ParameterException(
                    output.command.commandLine(),
                    includeConfig
                            ? "--include-config needs --federation-config=FILE"
                            : "name plugins with --plugins=NAME,..., or files with --federation-config=FILE");
        }
        Path parent = archive.toAbsolutePath().getParent();
        if (parent == null || !Files.isDirectory(parent) || (Files.exists(archive) && !Files.isRegularFile(archive))) {
            throw new ParameterException(
                    output.command.commandLine(), "--output: " + archive + " is not a file in a folder that exists");
        }
        Assembler.Result result = Assembler.assemble(new AssemblyRequest(
                installation.home(),
                configuration,
                Optional.ofNullable(exactly)
                        .map(names ->
                                names.stream().filter(name -> !name.isEmpty()).collect(Collectors.toSet())),
                with,
                without,
                own,
                includeConfig ? installation.files() : Map.of(),
                allowSecrets,
                archive));
        result.warnings().forEach(output::warn);
        if (output.json) {
            return output.json(Exit.OK, List.of(), result);
        }
        output.line(String.format(
                Locale.ROOT, "Wrote %s: %.1f MB, SHA-256 %s", result.archive(), result.bytes() / 1e6, result.sha256()));
        result.plugins()
                .forEach(plugin -> output.line("  " + plugin.name() + " " + plugin.version() + ": " + plugin.reason()));
        return Exit.OK;
    }
}
