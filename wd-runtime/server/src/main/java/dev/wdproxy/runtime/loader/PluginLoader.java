package dev.wdproxy.runtime.loader;

import dev.wdproxy.runtime.config.ConfigurationException;
import dev.wdproxy.runtime.plugin.PluginClassLoader;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.naming.Names;
import java.io.IOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Finds the plugins of an installation: one folder each, with a class loader of its own. */
public final class PluginLoader {
    private PluginLoader() {}

    /**
     * The plugins of one class loader.
     *
     * @param name what the folder is called under {@code plugins/}
     * @param path the folder, or a jar that stands alone
     */
    public record Folder(String name, Path path, List<Plugin> plugins) {}

    public static List<Plugin> load(Path directory, String wdVersion) {
        return pluginsOf(folders(directory, wdVersion));
    }

    public static List<Plugin> pluginsOf(List<Folder> folders) {
        return folders.stream().flatMap(folder -> folder.plugins().stream()).toList();
    }

    /** A plugin's version, from {@code Implementation-Version} in its jar's manifest. */
    public static String versionOf(Plugin plugin) {
        return Objects.toString(plugin.getClass().getPackage().getImplementationVersion(), "unknown");
    }

    /** Loads a folder, or a single jar. A jar's folder gets the name of its first plugin. */
    public static Folder folderOrJar(Path path, String wdVersion) {
        Path own = path.toAbsolutePath().normalize().getFileName();
        if (own == null || !(Files.isDirectory(path) || (Files.isRegularFile(path) && isJar(path)))) {
            throw new ConfigurationException(path + " is neither a plugin's folder nor a jar");
        }
        boolean isFolder = Files.isDirectory(path);
        List<Plugin> plugins = loadFiles(path, isFolder ? list(path) : List.of(path), wdVersion);
        String name = isFolder ? own.toString() : plugins.get(0).name();
        if (name.isEmpty() || name.startsWith(".") || name.contains("/")) {
            throw new ConfigurationException(path + ": a plugin's folder cannot be named " + Names.quoted(name));
        }
        return new Folder(name, path, plugins);
    }

    /** A folder that yields no plugin stops the start: it may have been meant as a guard. */
    public static List<Folder> folders(Path directory, String wdVersion) {
        return folders(directory, wdVersion, broken -> {
            throw broken;
        });
    }

    /** Skips a folder that cannot be loaded, unless the handler throws. */
    public static List<Folder> folders(Path directory, String wdVersion, Consumer<ConfigurationException> broken) {
        List<Folder> folders = new ArrayList<>();
        for (Path folder : Files.isDirectory(directory) ? list(directory) : List.<Path>of()) {
            try {
                if (Files.isDirectory(folder)) {
                    folders.add(folderOrJar(folder, wdVersion));
                } else if (isJar(folder)) {
                    throw new ConfigurationException(folder + ": move it into a folder of its own under " + directory);
                }
            } catch (ConfigurationException e) {
                broken.accept(e);
            }
        }
        return folders;
    }

    private static List<Plugin> loadFiles(Path folder, List<Path> files, String wdVersion) {
        List<Plugin> plugins = new ArrayList<>();
        try {
            List<URL> jars = new ArrayList<>();
            for (Path file : files) {
                if (isJar(file)) {
                    SpiCheck.check(file, wdVersion);
                    jars.add(file.toUri().toURL());
                }
            }
            ClassLoader loader = new PluginClassLoader(folder.getFileName().toString(), jars);
            ServiceLoader.load(Plugin.class, loader).forEach(plugins::add);
        } catch (IOException | ServiceConfigurationError | LinkageError e) {
            String cause = e.getCause() == null ? "" : "; caused by " + e.getCause();
            throw new ConfigurationException(folder + ": the plugin cannot be loaded: " + e + cause);
        }
        if (plugins.isEmpty()) {
            throw new ConfigurationException(folder + ": no jar here has META-INF/services/" + Plugin.class.getName());
        }
        return plugins;
    }

    private static boolean isJar(Path file) {
        return file.getFileName().toString().endsWith(".jar");
    }

    private static List<Path> list(Path directory) {
        try (Stream<Path> files = Files.list(directory)) {
            return files.filter(file -> !file.getFileName().toString().startsWith("."))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new ConfigurationException(directory + " cannot be listed: " + e);
        }
    }
}
