package dev.wdproxy.runtime.assembly;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import com.google.common.io.Resources;
import dev.wdproxy.runtime.DryRun;
import dev.wdproxy.runtime.Proxy;
import dev.wdproxy.runtime.config.ConfigurationException;
import dev.wdproxy.runtime.generation.IdleChain;
import dev.wdproxy.runtime.loader.PluginLoader;
import dev.wdproxy.runtime.loader.PluginLoader.Folder;
import dev.wdproxy.runtime.plugin.PluginOrder;
import dev.wdproxy.spi.Plugin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Stages an archive from an installation, checks what is staged, and only then packs it. */
public final class Assembler {
    /** The files to copy besides lib/ and the plugins. Any other file in the installation is the operator's. */
    private static final Pattern SHIPPED =
            Pattern.compile("bin/(wd|waggle-dance\\.sh)|conf/.*\\.template|(LICEN[CS]E|NOTICE)(\\.txt|\\.md)?"
                    + "|monitoring/(grafana-dashboard\\.json|prometheus-alerts\\.yml)");

    private Assembler() {}

    /** What was written. */
    public record Result(String archive, long bytes, String sha256, List<Chosen> plugins, List<String> warnings) {}

    /** A plugin in the archive, and why it is there. */
    public record Chosen(String name, String version, String reason) {}

    /** {@code manifest.json}. */
    public record Manifest(String version, List<Listed> plugins, List<Checksum> files) {}

    /** A plugin in the manifest. */
    public record Listed(String name, String version, String folder) {}

    /** A file in the manifest. */
    public record Checksum(String path, long bytes, String sha256) {}

    /**
     * Writes the archive.
     *
     * @throws ConfigurationException if the request is mistaken or the result would not start; nothing is written then
     */
    public static Result assemble(AssemblyRequest request) throws IOException {
        if (!Files.isRegularFile(request.home().resolve("bin/wd"))) {
            throw new ConfigurationException(request.home() + " is not an installation of wd: it has no bin/wd");
        }
        Selection selection = Selection.of(
                request, PluginLoader.folders(request.home().resolve("plugins"), Proxy.version()), own(request.own()));
        try (Staging staging = new Staging(request.allowSecrets())) {
            stage(request, selection, staging);
            List<String> warnings = new ArrayList<>(selection.warnings());
            check(request, staging.root).ifPresent(warnings::add);
            staging.write("manifest.json", manifest(selection, staging));
            boolean holdsSecrets =
                    request.allowSecrets() || !request.configFiles().isEmpty();
            Tarball.write(staging, "wd-" + Proxy.version(), request.output(), holdsSecrets);

            List<Chosen> chosen = new ArrayList<>();
            selection
                    .chosen()
                    .forEach((folder, reason) -> folder.plugins()
                            .forEach(plugin ->
                                    chosen.add(new Chosen(plugin.name(), PluginLoader.versionOf(plugin), reason))));
            return new Result(
                    request.output().toString(),
                    Files.size(request.output()),
                    sha256(request.output()),
                    chosen,
                    warnings);
        }
    }

    private static List<Folder> own(List<Path> paths) {
        Map<String, Folder> byName = new TreeMap<>();
        for (Path path : paths) {
            Folder folder = PluginLoader.folderOrJar(path, Proxy.version());
            Folder other = byName.put(folder.name(), folder);
            if (other != null) {
                throw new ConfigurationException(
                        other.path() + " and " + path + " would both be plugins/" + folder.name());
            }
        }
        return List.copyOf(byName.values());
    }

    private static void stage(AssemblyRequest request, Selection selection, Staging staging) throws IOException {
        for (String place : List.of("", "bin/", "conf/", "monitoring/")) {
            Path folder = request.home().resolve(place);
            for (Path file : Files.isDirectory(folder) ? MoreFiles.listFiles(folder) : List.<Path>of()) {
                if (SHIPPED.matcher(place + file.getFileName()).matches()) {
                    staging.copy(file, place + file.getFileName());
                }
            }
        }
        // The installed one may have been edited, and may hold an appender's password.
        staging.write("conf/log4j2.xml", Resources.toByteArray(Resources.getResource(Assembler.class, "log4j2.xml")));
        staging.copyFolder(request.home().resolve("lib"), "lib");
        for (Folder folder : selection.chosen().keySet()) {
            String name = "plugins/" + folder.name();
            if (Files.isDirectory(folder.path())) {
                staging.copyFolder(folder.path(), name);
            } else {
                staging.copy(folder.path(), name + "/" + folder.path().getFileName());
            }
        }
        for (Map.Entry<String, Path> file : request.configFiles().entrySet()) {
            staging.copy(file.getValue(), "conf/" + file.getKey(), 0600);
        }
    }

    /** Configures the staged plugins. Without configuration files a required key is missing, so a failure only warns. */
    private static Optional<String> check(AssemblyRequest request, Path staged) {
        List<Plugin> plugins = PluginOrder.of(PluginLoader.load(staged.resolve("plugins"), Proxy.version()));
        try (DryRun run = new DryRun(request.configuration().orElseGet(DryRun::bare), plugins, staged)) {
            IdleChain unused = run.chain();
            return Optional.empty();
        } catch (ConfigurationException e) {
            if (request.configuration().isPresent()) {
                throw e;
            }
            return Optional.of("these plugins do not start without keys, so check them with your files: "
                    + String.join("; ", e.problems()));
        }
    }

    private static byte[] manifest(Selection selection, Staging staging) throws IOException {
        List<Listed> plugins = selection.chosen().keySet().stream()
                .flatMap(folder -> folder.plugins().stream()
                        .map(plugin ->
                                new Listed(plugin.name(), PluginLoader.versionOf(plugin), "plugins/" + folder.name())))
                .sorted(Comparator.comparing(Listed::name))
                .toList();
        List<Checksum> files = new ArrayList<>();
        for (String name : staging.modes.keySet()) {
            Path file = staging.root.resolve(name);
            files.add(new Checksum(name, Files.size(file), sha256(file)));
        }
        return new ObjectMapper()
                .writerWithDefaultPrettyPrinter()
                .writeValueAsBytes(new Manifest(Proxy.version(), plugins, files));
    }

    private static String sha256(Path file) throws IOException {
        return MoreFiles.asByteSource(file).hash(Hashing.sha256()).toString();
    }
}
