package dev.wdproxy.runtime.server;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wdproxy.runtime.Proxy;
import dev.wdproxy.runtime.config.Source;
import dev.wdproxy.runtime.config.Sources;
import dev.wdproxy.runtime.state.StateFile;
import dev.wdproxy.spi.Caller;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.config.Restricts;
import dev.wdproxy.spi.config.Settings;
import dev.wdproxy.spi.metrics.RuntimeStatus;
import dev.wdproxy.spi.state.StateBackend;
import dev.wdproxy.spi.state.StateProvider;
import dev.wdproxy.testkit.Plugins;
import dev.wdproxy.testkit.Threads;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TSocket;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class LiveChangeTest {
    @RegisterExtension
    final ServerExtension fakes = new ServerExtension();

    @TempDir
    Path folder;

    private final FakeMetastore old = fakes.fake("old", FakeMetastore.builder().database("old"));
    private final FakeMetastore next =
            fakes.fake("next", FakeMetastore.builder().database("next"));
    private final AtomicReference<RuntimeStatus> status = new AtomicReference<>();
    private int port;

    private static String federation(FakeMetastore primary) {
        return "primary-meta-store:\n  name: main\n  remote-meta-store-uris: " + primary.uri() + "\n  latency: 10\n";
    }

    private Iface serve(Path federation, Plugin... more) throws Exception {
        Plugin observer = Plugins.named("observer", context -> status.set(context.status()));
        Sources sources = new Sources(
                List.of(Source.of(Files.writeString(folder.resolve("server.yml"), "")), Source.of(federation)),
                Map.of("port", "0", "bind-address", "127.0.0.1"),
                Map.of(),
                Map.of());
        List<Plugin> plugins =
                Stream.concat(Stream.of(observer), Stream.of(more)).toList();
        port = fakes.closeLater(Server.start(sources, plugins, folder)).listen().getPort();
        return connect();
    }

    private Iface connect() throws TException {
        TSocket socket = new TSocket("127.0.0.1", port);
        socket.open();
        return new ThriftHiveMetastore.Client(new TBinaryProtocol(fakes.closeLater(socket)));
    }

    private RuntimeStatus.Reload outcomeOf(Callable<?> edit) throws Exception {
        long before = count("applied") + count("refused");
        edit.call();
        Threads.await(() -> count("applied") + count("refused") > before);
        return status.get().lastReload().orElseThrow();
    }

    private long count(String outcome) {
        return status.get().counters().stream()
                .filter(count -> count.name().equals("config_reloads"))
                .mapToLong(count -> count.series().get(List.of(outcome)))
                .sum();
    }

    @Test
    void anEditReachesOpenConnectionsAndLosesNoCall() throws Exception {
        Path file = Files.writeString(folder.resolve("federation.yml"), federation(old));
        Iface held = serve(file);
        old.on("get_all_tables").freeze();
        Future<List<String>> inFlight = Threads.start(() -> held.get_all_tables("old"));
        Iface busy = connect();
        Future<Integer> calls = Threads.start(() -> {
            int count = 0;
            while (busy.get_all_databases().contains("old")) {
                count++;
            }
            return count;
        });

        assertThat(outcomeOf(() -> Files.writeString(file, federation(next))).applied())
                .isTrue();
        old.clearFaults();

        assertThat(calls.get()).isPositive();
        assertThat(inFlight.get()).isEmpty();
        assertThat(held.get_all_databases()).contains("next");
    }

    @Test
    void aConfigMapsSwapOfLinksIsAnEdit() throws Exception {
        Files.writeString(Files.createDirectory(folder.resolve("..1")).resolve("f.yml"), federation(old));
        Files.writeString(
                Files.createDirectory(folder.resolve("..2")).resolve("f.yml"),
                federation(old).replace("  latency: 10\n", ""));
        Files.writeString(Files.createDirectory(folder.resolve("..3")).resolve("f.yml"), federation(next));
        Path data = Files.createSymbolicLink(folder.resolve("..data"), Path.of("..1"));
        Iface client = serve(Files.createSymbolicLink(folder.resolve("f.yml"), Path.of("..data/f.yml")));

        for (String version : List.of("..2", "..3")) {
            Path link = Files.createSymbolicLink(folder.resolve("..data_tmp"), Path.of(version));
            assertThat(outcomeOf(() -> Files.move(link, data, ATOMIC_MOVE)).applied())
                    .isTrue();
        }

        assertThat(client.get_all_databases()).contains("next");
    }

    @Test
    void aBrokenOrMissingFileIsRefusedAndTheLastGoodOneStays() throws Exception {
        Path file = Files.writeString(folder.resolve("federation.yml"), federation(old));
        Iface client = serve(file);

        assertThat(outcomeOf(() -> Files.writeString(file, federation(next) + "  latncy: 1\n"))
                        .messages())
                .singleElement()
                .asString()
                .contains("federation.yml:5", "latncy");
        assertThat(outcomeOf(() -> Files.deleteIfExists(file)).applied()).isFalse();

        assertThat(client.get_all_databases()).contains("old");
        assertThat(count("refused")).isEqualTo(2);
        assertThat(fakes.log())
                .filteredOn(line -> line.contains("kept the last good one"))
                .hasSize(2);
        outcomeOf(() -> Files.writeString(file, federation(next)));
        assertThat(client.get_all_databases()).contains("next");
    }

    @Test
    void deletingARestrictionTakesTheMarkAndDeletingAnyOtherKeyDoesNot() throws Exception {
        record Keys(@Restricts(eachItem = true) List<String> frozen) {}
        Plugin freeze = Plugins.named("freeze", context -> context.settings().read(Keys.class));
        String cut = "frozen:\n- a\n" + federation(next);
        Path file = Files.writeString(folder.resolve("federation.yml"), "frozen:\n- a\n- b\n" + federation(old));
        Iface client = serve(file, freeze);

        RuntimeStatus.Reload reload =
                outcomeOf(() -> Files.move(Files.writeString(folder.resolve("new.yml"), cut), file, ATOMIC_MOVE));

        assertThat(reload.messages()).singleElement().asString().contains("deletes 'b' from frozen", "'...'");
        assertThat(client.get_all_databases()).contains("old");
        // In UTF-16, as PowerShell writes it.
        outcomeOf(() -> Files.writeString(file, cut + "...\r\n", UTF_16));
        assertThat(client.get_all_databases()).contains("next");
        assertThat(outcomeOf(() -> Files.writeString(file, cut.replace("  latency: 10\n", "")))
                        .applied())
                .isTrue();
    }

    @Test
    void aPluginsErrorRefusesOneReloadAndNoLaterOne() throws Exception {
        AtomicInteger configured = new AtomicInteger();
        AtomicInteger closed = new AtomicInteger();
        Plugin faulty = Plugins.named("faulty", context -> {
            context.onClose(() -> {
                closed.incrementAndGet();
                throw new StackOverflowError();
            });
            if (configured.incrementAndGet() == 2) {
                throw new AssertionError("broken");
            }
        });
        Path file = Files.writeString(folder.resolve("federation.yml"), federation(old));
        Iface client = serve(file, faulty);

        assertThat(outcomeOf(() -> Files.writeString(file, federation(next))).messages())
                .anyMatch(message -> message.contains("'faulty'") && message.contains("broken"));
        assertThat(closed).hasValue(1);
        assertThat(outcomeOf(() -> Files.writeString(file, federation(next) + "\n"))
                        .applied())
                .isTrue();
        assertThat(client.get_all_databases()).contains("next");
    }

    @Test
    void oneFileMayBeNamedForBothByTheSamePathOrByTwo() throws Exception {
        Path file = Files.writeString(folder.resolve("both.yml"), federation(old));
        Path link = Files.createSymbolicLink(folder.resolve("link.yml"), file);

        for (Path second : List.of(file, link)) {
            Sources sources = Sources.of(Source.of(file), Source.of(second));
            assertThat(Proxy.check(sources, List.of(), folder).ignoredKeys()).isEmpty();
            try (Proxy proxy = Proxy.start(sources, List.of(), folder)) {
                proxy.reload();
                assertThat(proxy.client(Caller.INTERNAL).get_all_databases()).contains("old");
            }
        }
    }

    @Test
    void anotherReplicasChangeLeavesARefusedFileOnShow() throws Exception {
        record Shared(StateBackend store) implements Plugin, StateProvider {
            @Override
            public Optional<StateBackend> provide(Settings settings) {
                return Optional.of(store);
            }

            @Override
            public void configure(PluginContext context) {}
        }
        StateBackend store = new StateFile(folder.resolve("shared"));
        Path file = Files.writeString(folder.resolve("federation.yml"), federation(old));
        serve(file, new Shared(store));
        outcomeOf(() -> Files.writeString(file, federation(old) + "  latncy: 1\n"));

        RuntimeStatus.Reload shown =
                outcomeOf(() -> store.namespace("wd.admin").compareAndSet("federations", null, "{\"added\": []}"));

        assertThat(count("applied")).isOne();
        assertThat(shown.applied()).isFalse();
        assertThat(outcomeOf(() -> Files.writeString(file, federation(next))).applied())
                .isTrue();
    }

    @Test
    void keysThatNeedARestartSaySoAndTheRestIsApplied() throws Exception {
        Iface client = serve(Files.writeString(folder.resolve("federation.yml"), federation(old)));
        String server = "unguarded: true\nclients.max-connections: 7\nadmin-token: hunter2\n";

        RuntimeStatus.Reload reload = outcomeOf(() -> Files.writeString(folder.resolve("server.yml"), server));

        assertThat(reload.messages())
                .map(line -> line.substring(line.indexOf("server.yml")))
                .containsExactly("server.yml:2: clients: the change needs a restart");
        assertThat(String.join("\n", fakes.log())).contains("needs a restart").doesNotContain("hunter2");
        client.drop_database("old", true, true);
        assertThat(old.direct().get_all_databases()).doesNotContain("old");
    }
}
