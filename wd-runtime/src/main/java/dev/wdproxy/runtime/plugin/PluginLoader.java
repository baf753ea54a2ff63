package dev.wdproxy.runtime.plugin;

import dev.wdproxy.runtime.config.ConfigurationException;
import dev.wdproxy.spi.Plugin;
import java.io.IOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.stream.Stream;

/** Finds the plugins of an installation: one folder each, with a class loader of its own. */
public final class PluginLoader {
    private PluginLoader() {}

    /** A folder that yields no plugin stops the start: it may have been meant as a guard. */
    public static List<Plugin> load(Path directory, String wdVersion) {
        List<Plugin> plugins = new ArrayList<>();
        for (Path folder : Files.isDirectory(directory) ? list(directory) : List.<Path>of()) {
            if (Files.isDirectory(folder)) {
                plugins.addAll(loadFolder(folder, wdVersion));
            } else if (isJar(folder)) {
                throw new ConfigurationException(folder + ": move it into a folder of its own under " + directory);
            }
        }
        return plugins;
    }

    private static List<Plugin> loadFolder(Path folder, String wdVersion) {
        List<Plugin> plugins = new ArrayList<>();
        try {
            List<URL> jars = new ArrayList<>();
            for (Path file : list(folder)) {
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
