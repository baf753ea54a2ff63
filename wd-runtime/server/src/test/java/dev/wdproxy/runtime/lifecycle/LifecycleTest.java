package dev.wdproxy.runtime.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.wdproxy.testkit.Threads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LifecycleTest {
    private static final List<Step> ALL = List.of(Step.values());
    private static final Step LAST = ALL.get(ALL.size() - 1);

    private final Readiness readiness = new Readiness();
    private final List<String> events = new CopyOnWriteArrayList<>();

    /** What a part does besides recording the event. */
    private final Map<String, Runnable> actions = new ConcurrentHashMap<>();

    private Lifecycle lifecycle(Duration timeout) {
        Map<Step, Part> parts = new HashMap<>();
        ALL.forEach(step -> parts.put(step, new Recording(step)));
        return new Lifecycle(parts, readiness, timeout);
    }

    private Lifecycle lifecycle() {
        return lifecycle(Duration.ofMinutes(10));
    }

    /** These started in order, then all drained, then they closed in reverse. */
    private void assertRan(List<Step> steps) {
        int count = steps.size();
        List<String> closes = new ArrayList<>(named("close", steps));
        Collections.reverse(closes);
        assertThat(events).hasSize(3 * count);
        assertThat(events.subList(0, count)).isEqualTo(named("start", steps));
        assertThat(events.subList(count, 2 * count)).hasSameElementsAs(named("drain", steps));
        assertThat(events.subList(2 * count, 3 * count)).isEqualTo(closes);
    }

    private static List<String> named(String event, List<Step> steps) {
        return steps.stream().map(step -> event + " " + step).toList();
    }

    private static List<Step> through(Step last) {
        return ALL.subList(0, ALL.indexOf(last) + 1);
    }

    @Test
    void eachPartStartsAndStopsOnceHoweverOftenThatIsAskedFor() {
        Lifecycle lifecycle = lifecycle();
        lifecycle.startThrough(Step.THRIFT_PORT);
        assertThat(events).isEqualTo(named("start", through(Step.THRIFT_PORT)));

        lifecycle.startThrough(LAST);
        lifecycle.startThrough(LAST);
        lifecycle.close();
        lifecycle.close();
        lifecycle.startThrough(LAST);

        assertRan(ALL);
    }

    @Test
    void nothingStartsAfterAStop() {
        Lifecycle lifecycle = lifecycle();
        lifecycle.close();

        assertThatThrownBy(() -> lifecycle.startThrough(LAST)).isInstanceOf(CancellationException.class);
        assertThat(events).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void aFailedStartStopsThatPartAndThoseBeforeIt(Step failing) {
        Error failure = new NoClassDefFoundError("missing");
        actions.put("start " + failing, () -> {
            throw failure;
        });

        assertThatThrownBy(() -> lifecycle().startThrough(LAST)).isSameAs(failure);
        assertRan(through(failing));
    }

    @Test
    void readinessFailsFirstAndThenAllPartsDrainAtTheSameTime() {
        CountDownLatch draining = new CountDownLatch(ALL.size());
        List<Boolean> readyWhileDraining = new CopyOnWriteArrayList<>();
        named("drain", ALL)
                .forEach(event -> actions.put(event, () -> {
                    readyWhileDraining.add(readiness.isReady());
                    draining.countDown();
                    Uninterruptibles.awaitUninterruptibly(draining);
                }));
        Lifecycle lifecycle = lifecycle();
        lifecycle.startThrough(LAST);
        assertThat(readiness.isReady()).isTrue();

        lifecycle.close();

        assertThat(readyWhileDraining).hasSameSizeAs(ALL).containsOnly(false);
    }

    @Test
    void aPartThatFailsToStopDoesNotKeepTheOthersOpen() {
        Stream.of("drain THRIFT_PORT", "close THRIFT_PORT")
                .forEach(event -> actions.put(event, () -> {
                    throw new IllegalStateException(event);
                }));
        Lifecycle lifecycle = lifecycle();
        lifecycle.startThrough(LAST);

        lifecycle.close();

        assertRan(ALL);
    }

    @Test
    void aStopInterruptsThePartThatIsStartingAndStartsNoOther() throws Exception {
        actions.put("start CHAIN", () -> {
            try {
                new CountDownLatch(1).await();
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        });
        Lifecycle lifecycle = lifecycle();
        Future<?> start = startAndAwaitChain(lifecycle);

        lifecycle.close();

        assertThatThrownBy(start::get).hasCauseInstanceOf(CancellationException.class);
        assertRan(through(Step.CHAIN));
    }

    @Test
    void aStartThatIgnoresTheInterruptDelaysTheStopOnlyByTheTimeout() throws Exception {
        CountDownLatch release = new CountDownLatch(1);
        actions.put("start CHAIN", () -> Uninterruptibles.awaitUninterruptibly(release));
        Lifecycle lifecycle = lifecycle(Duration.ZERO);
        Future<?> start = startAndAwaitChain(lifecycle);

        lifecycle.close();
        assertThat(events).endsWith("close LOGGING").doesNotContain("close CHAIN");

        release.countDown();
        assertThatThrownBy(start::get).hasCauseInstanceOf(CancellationException.class);
        assertThat(events).doesNotContain("start SERVICES");
    }

    private Future<?> startAndAwaitChain(Lifecycle lifecycle) throws Exception {
        Future<?> start = Threads.start(Executors.callable(() -> lifecycle.startThrough(LAST)));
        Threads.await(() -> events.contains("start CHAIN"));
        return start;
    }

    private final class Recording implements Part {
        private final Step step;

        Recording(Step step) {
            this.step = step;
        }

        @Override
        public void start() {
            record("start " + step);
        }

        @Override
        public void drain(Duration timeout) {
            record("drain " + step);
        }

        @Override
        public void close() {
            record("close " + step);
        }

        private void record(String event) {
            events.add(event);
            actions.getOrDefault(event, () -> {}).run();
        }
    }
}
