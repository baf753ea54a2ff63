package dev.wdproxy.runtime.cli;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.support.name.MarkedName;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/** Runs wd's commands in this process, on an installation whose plugins have folders and class loaders of their own. */
record Shell(Path home, Path folder) {
    private static final List<String> PLUGINS = List.of(
            "access-control",
            "audit-log",
            "database-resolver",
            "hive-compat",
            "mapped-tables",
            "metrics",
            "name-mapping",
            "read-replica",
            "ssh-tunnel",
            "view-rewriter");
    private static final List<String> USING_SUPPORT =
            List.of("access-control", "database-resolver", "hive-compat", "read-replica");
    private static final Map<String, String> LIBRARIES = Map.of(
            "audit-log",
            "jackson-core",
            "view-rewriter",
            "jackson-core",
            "metrics",
            "simpleclient",
            "ssh-tunnel",
            "jsch");

    record Outcome(int status, String out, String err) {
        JsonNode json() throws IOException {
            return new ObjectMapper().readTree(out);
        }

        @Override
        public String toString() {
            return out + err;
        }
    }

    static void install(Path home) throws IOException, URISyntaxException {
        write(home.resolve("bin/wd"), "#!/bin/sh\n");
        assertThat(home.resolve("bin/wd").toFile().setExecutable(true)).isTrue();
        write(home.resolve("lib/runtime.jar"), "stands for the runtime");
        write(home.resolve("conf/wd-server.yml.template"), "port: 48869\n");
        for (Plugin plugin : ServiceLoader.load(Plugin.class)) {
            if (!PLUGINS.contains(plugin.name())) {
                continue;
            }
            Path folder = Files.createDirectories(home.resolve("plugins").resolve(plugin.name()));
            copyCodeOf(plugin.getClass(), folder.resolve("plugin.jar"));
            if (USING_SUPPORT.contains(plugin.name())) {
                copyCodeOf(MarkedName.class, folder.resolve("support.jar"));
            }
            for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
                Path jar = Path.of(entry);
                if (LIBRARIES.containsKey(plugin.name())
                        && jar.getFileName().toString().startsWith(LIBRARIES.get(plugin.name()))) {
                    Files.copy(jar, folder.resolve(jar.getFileName()));
                }
            }
        }
    }

    private static void copyCodeOf(Class<?> type, Path jar) throws IOException, URISyntaxException {
        Path code =
                Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
        if (Files.isDirectory(code)) {
            tool("jar", "-c0f", jar.toString(), "-C", code.toString(), ".");
        } else {
            Files.copy(code, jar);
        }
    }

    /** Builds version 1.2 of an operator's plugin, whose {@code configure} has this body. */
    Path ownPlugin(String className, String body) throws IOException {
        Path classes = Files.createTempDirectory(folder, "classes");
        Path source = write(classes.resolve(className + ".java"), """
                package own;
                import dev.wdproxy.spi.*;
                public class %s implements Plugin {
                    public record Keys(String token) {}
                    public void configure(PluginContext context) { %s }
                }
                """.formatted(className, body));
        tool("javac", "-proc:none", "-cp", System.getProperty("java.class.path"), "-d", classes + "", source + "");
        write(classes.resolve("META-INF/services/" + Plugin.class.getName()), "own." + className);
        Path manifest = write(folder.resolve("MANIFEST.MF"), "Implementation-Version: 1.2\n");
        Path jar = folder.resolve(className + ".jar");
        tool("jar", "-cfm", jar.toString(), manifest.toString(), "-C", classes.toString(), ".");
        return jar;
    }

    private static void tool(String name, String... arguments) {
        assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments))
                .isZero();
    }

    static Path write(Path file, String text) throws IOException {
        Files.createDirectories(requireNonNull(file.getParent()));
        return Files.writeString(file, text);
    }

    Path federation() {
        return folder.resolve("federation.yml");
    }

    void configure(String server, String federation) throws IOException {
        write(folder.resolve("server.yml"), server + "\nstate-dir: " + folder.resolve("state") + "\n");
        write(federation(), federation);
    }

    /** With the files that {@link #configure} wrote. */
    Outcome onFiles(String... arguments) {
        return run(Stream.concat(
                        Stream.of(arguments),
                        Stream.of(
                                "--server-config=" + folder.resolve("server.yml"),
                                "--federation-config=" + federation()))
                .toArray(String[]::new));
    }

    Outcome run(String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        System.setProperty("wd.home", home.toString());
        try {
            int status = Main.run(new PrintWriter(out), new PrintWriter(err), arguments);
            return new Outcome(status, out.toString(), err.toString());
        } finally {
            System.clearProperty("wd.home");
        }
    }
}
