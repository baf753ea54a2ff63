package dev.wdproxy.runtime.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.runtime.KernelExtension;
import dev.wdproxy.runtime.Proxy;
import dev.wdproxy.runtime.config.ConfigurationException;
import dev.wdproxy.runtime.config.Source;
import dev.wdproxy.runtime.config.Sources;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.Caller;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.spi.service.Service;
import dev.wdproxy.spi.service.ServiceContext;
import dev.wdproxy.testkit.Plugins;
import dev.wdproxy.testkit.Threads;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ServicesTest {
    private static final String LOOPBACK = "bind-address: 127.0.0.1";
    private static final String FOR_ANN = "door: {port: 0, users: [ann]}";

    @RegisterExtension
    final KernelExtension wd = new KernelExtension().server(LOOPBACK, FOR_ANN);

    final FakeMetastore primary = wd.primary("a", FakeMetastore.builder().database("sales"));

    private final List<String> events = new CopyOnWriteArrayList<>();
    private volatile Supplier<Optional<Door>> running;

    private final Plugin door = Plugins.named(
            "door",
            context -> context.config("door", Door.Keys.class)
                    .ifPresent(keys ->
                            running = context.service(Door.class, Door::new, keys, Map.of("door.port", keys.port()))));

    private final Plugin guard = Plugins.named("guard", context -> {
        Optional<String> banned = context.config("banned", String.class);
        context.intercept(Stage.GUARD, (call, chain) -> {
            if (banned.isPresent() && call.caller().user().equals(banned)) {
                throw new CallRefusedException("banned");
            }
            return chain.proceed(call);
        });
        if (context.config("fail-to-start", Boolean.class).orElse(false)) {
            context.onStart(() -> {
                throw new IllegalStateException("as told");
            });
        }
    });

    private Door startDoor() {
        wd.plugins(door, guard).start();
        return running.get().orElseThrow();
    }

    @Test
    void oneInstanceServesAcrossReloadsUnderTheRulesOfEach() throws Exception {
        Door first = startDoor();
        assertThat(first.address().getHostAddress()).isEqualTo("127.0.0.1");
        assertThat(first.ask("ann")).isEqualTo("default,sales");
        assertThat(first.ask("bob")).isEqualTo("not a user");

        wd.server(LOOPBACK, "door: {port: 0, users: [bob, eve]}", "banned: eve").reload();

        assertThat(running.get()).containsSame(first);
        assertThat(first.ask("ann")).isEqualTo("not a user");
        assertThat(first.ask("bob")).isEqualTo("default,sales");
        assertThat(first.ask("eve")).contains("refused", "banned");
        assertThat(wd.log()).noneMatch(line -> line.contains("restart"));
    }

    @ParameterizedTest
    @ValueSource(strings = {LOOPBACK + "\nno-such-key: 1", LOOPBACK + "\nfail-to-start: true"})
    void aRefusedReloadNeitherChangesNorRemovesAService(String mistake) throws Exception {
        Door first = startDoor();

        for (String keys : List.of("door: {port: 0, users: [bob]}", "")) {
            assertThatThrownBy(wd.server(keys, mistake)::reload).isInstanceOf(ConfigurationException.class);

            assertThat(first.ask("bob")).isEqualTo("not a user");
            assertThat(first.ask("ann")).isEqualTo("default,sales");
        }
    }

    @Test
    void aChangedRestartKeyIsReportedWithoutItsValueUntilItIsChangedBack() throws Exception {
        Door first = startDoor();
        String line = "WARN server.yml:2: door.port: the change needs a restart";

        wd.server(LOOPBACK, "door: {port: 54321, users: [bob]}").reload();
        assertThat(first.ask("bob")).isEqualTo("default,sales");
        wd.reload();
        wd.server(LOOPBACK, FOR_ANN).reload();

        assertThat(wd.log()).filteredOn(any -> any.contains("restart")).containsExactly(line, line);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "disabled-plugins: [door]"})
    void takingAServiceAwayClosesItAtOnceThoughTheOldChainIsStillInUse(String edit) throws Exception {
        Door first = startDoor();
        primary.on("get_database").freeze();
        Future<?> inFlight = Threads.start(() -> wd.client().get_database("sales"));
        Threads.await(() ->
                primary.receivedCalls().stream().anyMatch(call -> call.method().startsWith("get_database")));

        wd.server(LOOPBACK, edit).reload();

        assertThat(first.isListening()).isFalse();
        assertThat(running.get()).isEmpty();
        assertThat(inFlight).isNotDone();
    }

    @Test
    void enablingADisabledServiceNeedsAFileThatIsComplete() throws Exception {
        Path file =
                Files.writeString(wd.home().resolve("wd.yml"), embedded() + LOOPBACK + "\ndisabled-plugins: [door]");
        Proxy proxy = wd.closeLater(Proxy.start(Sources.of(Source.of(file)), List.of(door), wd.home()));

        Files.writeString(file, embedded() + LOOPBACK + "\n" + FOR_ANN);
        assertThatThrownBy(proxy::reload).hasMessageContaining("starts its service");
        assertThat(running.get()).isEmpty();

        Files.writeString(file, Files.readString(file) + "\n...\n");
        proxy.reload();
        assertThat(running.get().orElseThrow().ask("ann")).isEqualTo("default,sales");
    }

    @Test
    void aServiceThatAReloadCannotStartIsTriedAgainAtTheNextAndTheRestApplies() throws Exception {
        wd.plugins(door, guard).server(LOOPBACK).start();
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            wd.server(LOOPBACK, "door: {port: " + taken.getLocalPort() + ", users: [ann]}", "banned: eve")
                    .reload();
        }
        assertThat(running.get()).isEmpty();
        assertThat(wd.log()).anyMatch(line -> line.startsWith("ERROR The service of plugin 'door' failed to start"));
        assertThatThrownBy(wd.client("eve")::get_all_databases).hasMessageContaining("banned");

        wd.server(LOOPBACK, FOR_ANN).reload();

        assertThat(running.get().orElseThrow().ask("ann")).isEqualTo("default,sales");
        assertThat(wd.log()).noneMatch(line -> line.contains("restart"));
    }

    @Test
    void aServiceKeepsNoEarlierChainAlive() throws Exception {
        Door first = startDoor();
        WeakReference<Object> firstChain = new WeakReference<>(first.context.plugin());
        assertThat(first.ask("ann")).isEqualTo("default,sales");

        wd.reload();

        Threads.await(() -> {
            System.gc();
            return firstChain.get() == null;
        });
    }

    @Test
    void theDataFolderIsPrivateAndMadeOnFirstUse() throws Exception {
        Door first = startDoor();
        assertThat(wd.home().resolve("state/services")).doesNotExist();

        Path folder = first.context.dataFolder();
        Files.writeString(folder.resolve("kept"), "text");
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
        wd.stop();

        assertThat(startDoor().context.dataFolder()).isEqualTo(wd.home().resolve("state/services/door"));
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder)))
                .isEqualTo("rwx------");
        assertThat(folder.resolve("kept")).hasContent("text");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ".", "..", "../up", "/root", "a/b"})
    void theDataFolderIsDirectlyUnderServicesWhateverThePluginsName(String name) throws Exception {
        List<Path> folders = new CopyOnWriteArrayList<>();
        wd.server("")
                .plugins(recorded(name, (step, context) -> folders.add(context.dataFolder())))
                .start();

        assertThat(folders.get(0).toRealPath().getParent())
                .isEqualTo(wd.home().resolve("state/services").toRealPath());
    }

    private String embedded() {
        return "primary-meta-store: {name: a, remote-meta-store-uris: '" + primary.uri() + "'}\n";
    }

    @Test
    void anEmbeddedProxyRunsItAndClosesIt() throws Exception {
        Door first;
        try (Proxy proxy = Proxy.embed(embedded() + LOOPBACK + "\n" + FOR_ANN, door)) {
            first = running.get().orElseThrow();
            proxy.reload();
            assertThat(first.ask("ann")).isEqualTo("default,sales");
        }
        assertThat(first.isListening()).isFalse();
    }

    @Test
    void aCheckCreatesNoServiceAndNoFolder() {
        Plugin plugin = recorded("one", (step, context) -> context.dataFolder());

        Proxy.check(Sources.of(Source.of("wd.yml", embedded())), List.of(plugin), wd.home());

        assertThat(events).isEmpty();
        assertThat(wd.home()).isEmptyDirectory();
    }

    @Test
    void aFailedStartClosesWhatWasStartedInReverseAndStartsNothingMore() {
        wd.server("")
                .plugins(
                        recorded("a", failsAt("")),
                        recorded("b", failsAt("close")),
                        recorded("c", failsAt("start")),
                        recorded("d", failsAt("")));

        assertThatThrownBy(wd::start)
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll("plugin 'c' failed to start", "as told");

        assertThat(events)
                .containsExactly(
                        "a new", "a start", "b new", "b start", "c new", "c start", "c close", "b close", "a close");
        assertThat(wd.log()).anyMatch(line -> line.startsWith("ERROR The service of plugin 'b' failed to close"));
    }

    @Test
    void everyStepHasTheChainAndThePluginsClassLoader() {
        List<String> passed = new CopyOnWriteArrayList<>();
        Plugin plugin = recorded("a", (step, context) -> {
            assertThat(Thread.currentThread().getContextClassLoader()).isSameAs(Plugins.class.getClassLoader());
            assertThat(context.plugin().client(Caller.INTERNAL).get_all_databases())
                    .contains("sales");
            passed.add(step);
        });
        ClassLoader outer = Thread.currentThread().getContextClassLoader();
        Thread.currentThread().setContextClassLoader(ClassLoader.getPlatformClassLoader());
        try {
            wd.server("").plugins(plugin).reload();
            wd.stop();
        } finally {
            Thread.currentThread().setContextClassLoader(outer);
        }

        assertThat(passed).containsExactly("start", "reloaded", "drain", "close");
    }

    @Test
    void servicesDrainSideBySideAndOneThatHangsIsInterrupted() throws Exception {
        CountDownLatch draining = new CountDownLatch(2);
        CountDownLatch interrupted = new CountDownLatch(1);
        Step hangs = (step, context) -> {
            if (step.equals("drain")) {
                draining.countDown();
                try {
                    new CountDownLatch(1).await();
                } finally {
                    interrupted.countDown();
                }
            }
        };
        wd.server("thrift-server-stop-timeout-val-in-seconds: 1")
                .plugins(recorded("a", hangs), recorded("b", hangs))
                .start();

        wd.stop();

        assertThat(draining.getCount()).isZero();
        interrupted.await();
        assertThat(events).endsWith("b close", "a close");
    }

    @Test
    void aPluginHasOnlyOneService() {
        wd.plugins(Plugins.named("two", context -> {
            door.configure(context);
            door.configure(context);
        }));

        assertThatThrownBy(wd::start).hasMessageContainingAll("'two'", "only one service");
    }

    private static Step failsAt(String failing) {
        return (step, context) -> {
            if (step.equals(failing)) {
                throw new IOException("as told");
            }
        };
    }

    private Plugin recorded(String name, Step step) {
        return Plugins.named(
                name, plugin -> plugin.service(Recorded.class, context -> new Recorded(context, step), name, Map.of()));
    }

    private interface Step {
        void run(String step, ServiceContext<String> context) throws Exception;
    }

    private final class Recorded implements Service {
        private final ServiceContext<String> context;
        private final Step step;

        Recorded(ServiceContext<String> context, Step step) {
            this.context = context;
            this.step = step;
            events.add(context.config() + " new");
        }

        private void run(String name) throws Exception {
            events.add(context.config() + " " + name);
            step.run(name, context);
        }

        @Override
        public void start() throws Exception {
            run("start");
        }

        @Override
        public void reloaded() throws Exception {
            run("reloaded");
        }

        @Override
        public void drain(Duration timeout) throws Exception {
            run("drain");
        }

        @Override
        public void close() throws Exception {
            run("close");
        }
    }
}
