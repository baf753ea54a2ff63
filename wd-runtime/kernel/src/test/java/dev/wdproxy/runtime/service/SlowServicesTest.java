package dev.wdproxy.runtime.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.wdproxy.runtime.KernelExtension;
import dev.wdproxy.runtime.Proxy;
import dev.wdproxy.runtime.config.ConfigurationException;
import dev.wdproxy.runtime.task.Task;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.service.Service;
import dev.wdproxy.spi.service.ServiceContext;
import dev.wdproxy.testkit.Plugins;
import dev.wdproxy.testkit.Threads;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Services whose methods are slow, or never return. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SlowServicesTest {
    private static final String IMPATIENT = "thrift-server-stop-timeout-val-in-seconds: 1";

    @RegisterExtension
    final KernelExtension wd = new KernelExtension();

    final FakeMetastore primary = wd.primary("a", FakeMetastore.builder());

    private final List<String> events = new CopyOnWriteArrayList<>();
    private final Map<String, Task> behaviour = new ConcurrentHashMap<>();
    private final CountDownLatch release = new CountDownLatch(1);
    private final Task hang = () -> Uninterruptibles.awaitUninterruptibly(release);
    private volatile ServiceContext<String> context;

    private final Plugin plugin = Plugins.named(
            "slow",
            plugin -> plugin.config("user", String.class).ifPresent(user -> {
                plugin.service(Slow.class, Slow::new, user, Map.of());
                plugin.onClose(() -> events.add("chain of " + user + " closed"));
            }));

    @AfterEach
    void releaseTheService() {
        release.countDown();
    }

    @Test
    void aRemovedServiceDrainsAndClosesBeforeItsChainDoes() {
        wd.plugins(plugin).server("user: ann").start();

        wd.server("").reload();

        assertThat(events).containsExactly("start", "drain", "close", "chain of ann closed");
    }

    @Test
    void editsStillApplyWhileReloadedHangsAndItHearsOfThemAfterwards() throws Exception {
        wd.plugins(plugin).server(IMPATIENT, "user: ann").start();
        behaviour.put("reloaded", hang);
        wd.reload();

        wd.server(IMPATIENT, "user: bob").reload();

        assertThat(context.config()).isEqualTo("bob");
        assertThat(events).containsOnlyOnce("reloaded");
        release.countDown();
        Threads.await(() -> events.stream().filter("reloaded"::equals).count() == 2);
    }

    @Test
    @Tag("full")
    void aServiceWhoseStartHangsGetsLaterEditsAndCanBeRemoved() throws Exception {
        wd.plugins(plugin).server(IMPATIENT).start();
        behaviour.put("start", hang);
        wd.server(IMPATIENT, "user: ann").reload();
        assertThat(wd.log()).contains("WARN The service of plugin 'slow' has not finished starting");

        wd.server(IMPATIENT, "user: bob").reload();
        assertThat(context.config()).isEqualTo("bob");
        wd.server(IMPATIENT).reload();

        Threads.await(() -> events.contains("chain of bob closed"));
        assertThat(events).containsExactly("start", "chain of ann closed", "close", "chain of bob closed");
    }

    @Test
    @Tag("full")
    void aServiceThatIsAddedAgainStartsOnceTheOldOneIsGivenUp() throws Exception {
        wd.plugins(plugin).server(IMPATIENT, "user: ann").start();
        behaviour.put("drain", hang);
        behaviour.put("close", hang);
        behaviour.put("start", () -> events.add(String.join("\n", wd.log())));

        wd.server(IMPATIENT).reload();
        wd.server(IMPATIENT, "user: bob").reload();

        Threads.await(() -> events.size() == 6);
        assertThat(events).startsWith("start", "drain", "close");
        assertThat(events).anyMatch(logAtStart -> logAtStart.contains("'slow' failed to close in 1 s"));
    }

    @Test
    void aCloseThatHangsDoesNotBlockTheStop() {
        wd.plugins(plugin).server(IMPATIENT, "user: ann").start();
        behaviour.put("close", hang);

        wd.stop();

        assertThat(events).containsExactly("start", "drain", "close", "chain of ann closed");
    }

    /** As the admin API does, for a service that calls it. */
    @Test
    @Tag("full")
    void aStartMayWaitForAnotherReload() throws Exception {
        Proxy proxy = wd.plugins(plugin).server(IMPATIENT).start();
        behaviour.put(
                "start",
                () -> Threads.start(() -> {
                            proxy.reload();
                            return null;
                        })
                        .get());

        wd.server(IMPATIENT, "user: ann").reload();

        Threads.await(() -> events.contains("reloaded"));
    }

    @Test
    void anInterruptEndsTheFirstStartAndClosesTheService() throws Exception {
        behaviour.put("start", release::await);
        wd.plugins(plugin).server("user: ann");
        List<Thread> starter = new CopyOnWriteArrayList<>();
        Future<Proxy> start = Threads.start(() -> {
            starter.add(Thread.currentThread());
            return wd.start();
        });
        Threads.await(() -> events.contains("start"));

        starter.get(0).interrupt();

        assertThatThrownBy(start::get).hasCauseInstanceOf(ConfigurationException.class);
        assertThat(events).containsExactly("start", "close", "chain of ann closed");
    }

    private final class Slow implements Service {
        Slow(ServiceContext<String> given) {
            context = given;
        }

        private void run(String step) throws Exception {
            events.add(step);
            behaviour.getOrDefault(step, () -> {}).run();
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
