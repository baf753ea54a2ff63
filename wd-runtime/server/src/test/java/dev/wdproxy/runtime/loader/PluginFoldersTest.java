package dev.wdproxy.runtime.loader;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.wdproxy.runtime.Proxy;
import dev.wdproxy.runtime.server.ServerExtension;
import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.Logger;

/** Compiles plugins, and loads them from folders as an installation does. */
class PluginFoldersTest {
    private static final String PLUGIN = """
            package p;
            import dev.wdproxy.spi.*;
            import java.util.*;
            public class %s implements Plugin {
                public void configure(PluginContext context) { %s }
            }
            """;
    private static final String ADDS_A_NAME = """
            context.intercept(Stage.SHAPE, (call, chain) -> {
                List<Object> names = new ArrayList<>((List<?>) chain.proceed(call).value());
                names.add(%s);
                return call.reply(names);
            });""";

    @RegisterExtension
    final ServerExtension proxy = new ServerExtension();

    final FakeMetastore primary = proxy.primary("a", FakeMetastore.builder());

    @TempDir
    Path folder;

    private List<Plugin> load() {
        return PluginLoader.load(folder.resolve("plugins"), "1.2.3");
    }

    @Test
    void twoPluginsEachGetTheirOwnVersionOfALibraryThatTheRuntimeHasToo() throws Exception {
        String library =
                "package com.google.common.base; public class Strings { public static String %s() { return \"%s\"; } }";
        install(
                "One",
                ADDS_A_NAME.formatted("com.google.common.base.Strings.one()"),
                null,
                Map.of("Strings", library.formatted("one", "v1")));
        install(
                "Two",
                ADDS_A_NAME.formatted("com.google.common.base.Strings.two()"),
                null,
                Map.of("Strings", library.formatted("two", "v2")));

        assertThat(proxy.plugins(load().toArray(Plugin[]::new)).client().get_all_databases())
                .containsExactly("default", "v2", "v1");
    }

    @Test
    void aPluginSeesTheSharedPackagesAndNothingElseOfTheRuntime() throws Exception {
        install(
                "One",
                ADDS_A_NAME.formatted("Thread.currentThread().getContextClassLoader().getName()"),
                "1.2.9",
                Map.of());
        Plugin plugin = load().get(0);
        ClassLoader loader = plugin.getClass().getClassLoader();

        for (Class<?> shared :
                List.of(Call.class, Table.class, TException.class, Logger.class, java.sql.Driver.class)) {
            assertThat(loader.loadClass(shared.getName())).isSameAs(shared);
        }
        for (String hidden : List.of(
                Proxy.class.getName(),
                ObjectMapper.class.getName(),
                "org.apache.hadoop.hive.metastore.security.HadoopThriftAuthBridge")) {
            assertThatThrownBy(() -> loader.loadClass(hidden)).isInstanceOf(ClassNotFoundException.class);
        }
        assertThat(proxy.plugins(plugin).client().get_all_databases()).containsExactly("default", "One");
    }

    @Test
    void aTypedInterceptorIsCompletedInItsOwnLoader() throws Exception {
        install("One", "context.intercept(Stage.SHAPE, Typed.class, \"mine\");", null, Map.of("Typed", """
                package p;
                abstract class Typed extends dev.wdproxy.spi.TypedInterceptor<String> {
                    public String get_metastore_db_uuid() { return shared(); }
                }"""));

        assertThat(proxy.plugins(load().get(0)).client().get_metastore_db_uuid())
                .isEqualTo("mine");
    }

    @Test
    void aPublishedObjectRunsInItsOwnLoaderForAnotherPlugin() throws Exception {
        install(
                "One",
                "var found = context.<java.util.function.Supplier<String>>lookUp(\"x\", java.util.function.Supplier.class);"
                        + ADDS_A_NAME.formatted("found.get().get(0).get()"),
                null,
                Map.of());
        install("Two", """
                context.publish("x", java.util.function.Supplier.class,
                        (java.util.function.Supplier<String>) () -> Thread.currentThread().getContextClassLoader().getName());
                """, null, Map.of());

        assertThat(proxy.plugins(load().toArray(Plugin[]::new)).client().get_all_databases())
                .containsExactly("default", "Two");
    }

    @Test
    void aTypeOfOnePluginsLoaderCannotBePublishedEvenInASharedPackage() throws Exception {
        install(
                "One",
                "context.publish(\"x\", org.apache.thrift.Mine.class, new org.apache.thrift.Mine());",
                null,
                Map.of("Mine", "package org.apache.thrift; public class Mine {}"));

        assertThatThrownBy(proxy.plugins(load().get(0))::start)
                .hasMessageContaining("'x' cannot pass a org.apache.thrift.Mine between plugins");
    }

    @Test
    void aPluginBuiltForANewerVersionIsRefused() throws Exception {
        install("One", "", "1.10.0", Map.of());

        assertThatThrownBy(this::load)
                .hasMessageContaining("needs a newer SPI: it was built for wd 1.10.0, and this is wd 1.2.3");
    }

    @Test
    void soIsOneThatDoesNotSayButUsesWhatThisSpiLacks() throws Exception {
        install(
                "One",
                ADDS_A_NAME.formatted("dev.wdproxy.spi.naming.Names.future()"),
                null,
                Map.of(
                        "Names",
                        "package dev.wdproxy.spi.naming; public class Names { public static String future() { return null; } }"));

        assertThatThrownBy(this::load)
                .hasMessageContaining("needs a newer SPI: it uses dev.wdproxy.spi.naming.Names.future");
    }

    @Test
    void aFolderWithoutAPluginOrAJarWithoutAFolderStopsTheStart() throws Exception {
        Path empty = Files.createDirectories(folder.resolve("plugins/guard"));
        assertThatThrownBy(this::load)
                .hasMessageContaining("guard: no jar here has META-INF/services/dev.wdproxy.spi.Plugin");

        Files.delete(empty);
        Files.createFile(folder.resolve("plugins/guard.jar"));
        assertThatThrownBy(this::load).hasMessageContaining("guard.jar: move it into a folder of its own");
    }

    private void install(String name, String body, String builtFor, Map<String, String> otherSources)
            throws IOException {
        Path work = Files.createDirectories(folder.resolve(name));
        List<String> arguments = new ArrayList<>(
                List.of("-proc:none", "-nowarn", "-d", work.toString(), "-cp", System.getProperty("java.class.path")));
        arguments.add(Files.writeString(work.resolve(name + ".java"), PLUGIN.formatted(name, body))
                .toString());
        for (Map.Entry<String, String> source : otherSources.entrySet()) {
            arguments.add(Files.writeString(work.resolve(source.getKey() + ".java"), source.getValue())
                    .toString());
        }
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments.toArray(String[]::new)))
                .isZero();

        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        if (builtFor != null) {
            manifest.getMainAttributes().putValue("Wd-Version", builtFor);
        }
        Path jar =
                Files.createDirectories(folder.resolve("plugins").resolve(name)).resolve("plugin.jar");
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest);
                Stream<Path> files = Files.walk(work)) {
            out.putNextEntry(new JarEntry("META-INF/services/" + Plugin.class.getName()));
            out.write(("p." + name).getBytes(UTF_8));
            for (Path file :
                    files.filter(path -> path.toString().endsWith(".class")).toList()) {
                out.putNextEntry(new JarEntry(work.relativize(file).toString().replace(File.separatorChar, '/')));
                Files.copy(file, out);
            }
        }
    }
}
