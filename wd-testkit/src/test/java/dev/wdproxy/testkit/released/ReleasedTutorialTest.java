package dev.wdproxy.testkit.released;

import static dev.wdproxy.testkit.fake.ReceivedCallsAssert.assertThatCalls;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import com.facebook.fb303.FacebookService;
import dev.wdproxy.runtime.loader.PluginLoader;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.testkit.ProxyExtension;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/** The plugins and tests of the tutorial at release fd4419a run unchanged. */
class ReleasedTutorialTest {
    private static final Path SOURCES = Path.of("src/test/resources/fd4419a");
    private static final Path RELEASED_SPI = Path.of("../wd-spi/baseline/wd-spi-fd4419a.jar");
    private static final String RELEASED_VERSION = "0.1.0-SNAPSHOT";
    private static final int RELEASED_TESTS = 13;
    private static final String SERVICES = "META-INF/services/" + Plugin.class.getName();

    @TempDir
    static Path folder;

    private static Path pluginClasses;

    @BeforeAll
    static void compileThePluginsAgainstTheReleasedSpiAlone() throws Exception {
        List<String> classPath = new ArrayList<>(List.of(RELEASED_SPI.toString()));
        for (Class<?> library : List.of(Table.class, TException.class, FacebookService.class, Nullable.class)) {
            classPath.add(jarOf(library));
        }
        pluginClasses = compile("plugins", classPath);
    }

    @Test
    void thePluginsRunFromAFolderOfAnInstallation() throws Exception {
        Plugin[] loaded = PluginLoader.load(install(), RELEASED_VERSION).toArray(Plugin[]::new);
        try (ProxyExtension proxy = new ProxyExtension()) {
            FakeMetastore primary = proxy.plugins(loaded)
                    .server(
                            "unguarded: true",
                            "write-freeze: {databases: [sales]}",
                            "relocate: {stored: 's3://lake', shown: 'alluxio://cache'}")
                    .primary(
                            "main",
                            FakeMetastore.builder()
                                    .database("sales", db -> db.table("orders", t -> t.location("s3://lake/orders")))
                                    .database("scratch"));
            Iface alice = proxy.client("alice");

            assertThatThrownBy(() -> alice.drop_table("sales", "orders", true))
                    .hasMessage("wd refused drop_table: write-freeze: the database is frozen");
            assertThatThrownBy(() -> alice.create_database(new Database("bare", null, null, Map.of())))
                    .hasMessageEndingWith("require-description: say what the database is for");
            assertThatCalls(primary).hasNoCall("drop_table").hasNoCall("create_database");

            Table table = table(alice, "sales", "orders");
            assertThat(table.getSd().getLocation()).isEqualTo("alluxio://cache/orders");

            table.setDbName("scratch");
            table.unsetId();
            table.getSd().setLocation("alluxio://cache/copy");
            alice.create_table(table);
            Table stored = table(primary.direct(), "scratch", "orders");
            assertThat(stored.getSd().getLocation()).isEqualTo("s3://lake/copy");
            assertThat(stored.getParameters()).containsEntry("created-by", "alice");
        }
    }

    /** The two subclasses of the contract are only compiled. They have no tests of their own, and are slow. */
    @Test
    void theTestsPassWithTodaysTestkit() throws Exception {
        Path tests = compile("tests", List.of(pluginClasses.toString(), System.getProperty("java.class.path")));
        declarePlugins(tests, "WriteFreeze");

        TestExecutionSummary summary = runTests(
                List.of(pluginClasses, tests),
                "WriteFreezeTest",
                "StampCreatorTest",
                "RelocateTest",
                "RequireDescriptionTest",
                "EmbeddingTest");

        StringWriter failures = new StringWriter();
        summary.printFailuresTo(new PrintWriter(failures));
        assertThat(summary.getTotalFailureCount()).as("%s", failures).isZero();
        assertThat(summary.getTestsSucceededCount()).isEqualTo(RELEASED_TESTS);
    }

    private static Table table(Iface client, String database, String name) throws TException {
        return client.get_table_req(new GetTableRequest(database, name)).getTable();
    }

    /** Packs the plugins as the released archetype did, and returns the folder of all plugins. */
    private static Path install() throws IOException {
        Path resources = folder.resolve("resources");
        declarePlugins(resources, "WriteFreeze", "StampCreator", "Relocate", "RequireDescription");
        Path manifest = Files.writeString(folder.resolve("manifest"), "Wd-Version: " + RELEASED_VERSION + "\n");
        Path plugins = folder.resolve("installed");
        Path jar = Files.createDirectories(plugins.resolve("tutorial")).resolve("tutorial.jar");
        run("jar", List.of("cfm", jar, manifest, "-C", pluginClasses, ".", "-C", resources, SERVICES));
        return plugins;
    }

    private static void declarePlugins(Path root, String... classes) throws IOException {
        Path services = root.resolve(SERVICES);
        Files.createDirectories(services.getParent());
        Files.write(services, Stream.of(classes).map("com.example."::concat).toList());
    }

    private static Path compile(String sources, List<String> classPath) throws IOException {
        Path classes = folder.resolve(sources);
        List<Object> arguments = new ArrayList<>(
                List.of("-proc:none", "-d", classes, "-cp", String.join(File.pathSeparator, classPath)));
        try (Stream<Path> files = Files.list(SOURCES.resolve(sources))) {
            files.forEach(arguments::add);
        }
        run("javac", arguments);
        return classes;
    }

    private static void run(String tool, List<?> arguments) {
        StringWriter output = new StringWriter();
        PrintWriter out = new PrintWriter(output, true);
        int status = ToolProvider.findFirst(tool)
                .orElseThrow()
                .run(out, out, arguments.stream().map(Object::toString).toArray(String[]::new));
        assertThat(status).as("%s", output).isZero();
    }

    private static TestExecutionSummary runTests(List<Path> classPath, String... classes) throws Exception {
        List<URL> urls = new ArrayList<>();
        for (Path entry : classPath) {
            urls.add(entry.toUri().toURL());
        }
        ClassLoader original = Thread.currentThread().getContextClassLoader();
        try (URLClassLoader loader = new URLClassLoader(urls.toArray(URL[]::new), original)) {
            // ProxyExtension finds plugins through the context class loader.
            Thread.currentThread().setContextClassLoader(loader);
            LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request();
            for (String name : classes) {
                request.selectors(selectClass(loader.loadClass("com.example." + name)));
            }
            SummaryGeneratingListener listener = new SummaryGeneratingListener();
            LauncherFactory.create().execute(request.build(), listener);
            return listener.getSummary();
        } finally {
            Thread.currentThread().setContextClassLoader(original);
        }
    }

    private static String jarOf(Class<?> type) throws URISyntaxException {
        return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI())
                .toString();
    }
}
