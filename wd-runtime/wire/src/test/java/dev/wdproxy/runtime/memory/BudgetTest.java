package dev.wdproxy.runtime.memory;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.spi.ProxyException;
import dev.wdproxy.spi.Reservation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Of these 100 MB, the shared region is 20, the exclusive region 40, plugins keep 25 and buffers take 15. */
@Timeout(60)
class BudgetTest {
    private static final long MB = 1 << 20;

    private final Budget patient = new Budget(100 * MB, Duration.ofMinutes(1));
    private final Budget impatient = new Budget(100 * MB, Duration.ZERO);
    private final ExecutorService threads = Executors.newCachedThreadPool();

    @AfterEach
    void stop() {
        threads.shutdownNow();
    }

    private static Account call(Budget budget, String user, long bytes) throws ProxyException {
        Account account = budget.newAccount();
        account.setUser(user);
        account.acquire(bytes);
        return account;
    }

    private void awaitWaiting(int calls) throws InterruptedException {
        while (patient.status().waiting() != calls) {
            Thread.sleep(1);
        }
    }

    @Test
    void callsThatAllHoldSomeAndWantMoreDoNotDeadlock() throws Exception {
        CyclicBarrier allHoldSome = new CyclicBarrier(12);
        List<Future<Long>> calls = new ArrayList<>();
        for (int i = 0; i < 12; i++) {
            String user = "user" + i % 4;
            calls.add(threads.submit(() -> {
                try (Account account = call(patient, user, MB)) {
                    allHoldSome.await();
                    for (int step = 0; step < 35; step++) {
                        account.acquire(MB);
                    }
                    return patient.status().usedByCalls();
                }
            }));
        }

        for (Future<Long> call : calls) {
            assertThat(call.get(30, SECONDS)).isBetween(35 * MB, 60 * MB);
        }
        assertThat(patient.status().usedByCalls()).isZero();
    }

    @Test
    void aGreedyUserLeavesRoomForOthersAndForItsOwnSmallCalls() throws Exception {
        assertThatThrownBy(() -> {
                    for (int i = 0; i < 100; i++) {
                        call(impatient, "greedy", 2 * MB);
                    }
                })
                .hasMessageContaining("memory.wait-timeout");

        call(impatient, "other", 2 * MB);
        long used = impatient.status().usedByCalls();
        for (int i = 0; i < 1000; i++) {
            call(impatient, "greedy", Account.UNMETERED);
        }
        assertThat(impatient.status().usedByCalls()).isEqualTo(used);
        assertThat(impatient.status().refusedCalls()).isOne();
    }

    @Test
    void theExclusiveRegionGoesRoundRobinByUser() throws Exception {
        List<String> served = new CopyOnWriteArrayList<>();
        List<Future<?>> calls = new ArrayList<>();
        Account first = call(patient, "first", 30 * MB);
        for (String user : List.of("greedy", "greedy", "greedy", "other")) {
            calls.add(threads.submit(() -> {
                Account account = call(patient, user, 30 * MB);
                served.add(user);
                account.close();
                return user;
            }));
            awaitWaiting(calls.size());
        }

        first.close();

        for (Future<?> call : calls) {
            call.get();
        }
        assertThat(served).containsExactly("greedy", "other", "greedy", "greedy");
    }

    @Test
    void aStalledCallIsPreemptedAndCanResumeLater() throws Exception {
        Account stuck = call(patient, "a", 12 * MB);

        Account other = threads.submit(() -> call(patient, "b", 35 * MB)).get(30, SECONDS);

        assertThat(patient.status().usedByCalls()).isBetween(47 * MB, 60 * MB);
        Future<?> resumed = threads.submit(() -> stuck.reserve(25 * MB));
        awaitWaiting(1);
        other.close();
        resumed.get(30, SECONDS);
        stuck.close();
        assertThat(patient.status().usedByCalls()).isZero();
    }

    @Test
    void aFloodOfStalledCallsDoesNotStarveAnotherUser() throws Exception {
        for (int i = 0; i < 40; i++) {
            Future<?> unused = threads.submit(() -> call(patient, "greedy", MB));
        }
        while (patient.status().waiting() < 20) {
            Thread.sleep(1);
        }

        threads.submit(() -> call(patient, "other", 30 * MB)).get(30, SECONDS);

        call(patient, "third", MB / 2);
        assertThat(patient.status().refusedCalls()).isZero();
    }

    @Test
    void whatCouldNeverFitIsRefusedWithoutWaiting() throws Exception {
        Account other = call(patient, "a", 30 * MB);

        assertThatThrownBy(() -> call(patient, "b", 41 * MB))
                .hasMessageContaining("one call may use 40.0 MB")
                .hasMessageContaining("memory.budget");
        other.close();
        assertThat(patient.status().usedByCalls()).isZero();
    }

    @Test
    void aLegThatWaitsStopsWhenItsCallEnds() throws Exception {
        call(patient, "a", 30 * MB);
        Account late = call(patient, "b", 0);
        Future<?> leg = threads.submit(() -> late.reserve(30 * MB));
        awaitWaiting(1);

        late.close();

        assertThatThrownBy(leg::get).hasMessageContaining("the call has ended");
    }

    @Test
    void aClosedReservationReleasesTheExclusiveRegion() throws Exception {
        Reservation held = call(impatient, "a", 0).reserve(30 * MB);
        Reservation wanted = call(impatient, "b", 0).reserve(0);
        assertThat(wanted.tryResize(30 * MB)).isFalse();

        held.close();

        assertThat(wanted.tryResize(30 * MB)).isTrue();
        assertThat(held.tryResize(1)).isFalse();
    }

    @Test
    void noPluginGetsTheWholePluginBudget() {
        Reservation cache = patient.newPluginReservation("cache");
        Reservation second = patient.newPluginReservation("cache");
        Reservation names = patient.newPluginReservation("names");

        assertThat(cache.tryResize(18 * MB)).isTrue();
        assertThat(second.tryResize(MB)).isFalse();
        assertThat(names.tryResize(5 * MB)).isTrue();
        assertThat(patient.status().keptByPlugins()).isEqualTo(23 * MB);
        assertThat(patient.status().refusedPlugins()).isOne();
        List.of(cache, second, names).forEach(Reservation::close);
        assertThat(patient.status().keptByPlugins()).isZero();
    }

    @Test
    void aReservationThatIsNeverClosedIsReleasedOnceCollected() throws Exception {
        assertThat(patient.newPluginReservation("careless").tryResize(MB)).isTrue();

        while (patient.status().keptByPlugins() > 0) {
            ForcedGc.run();
        }

        assertThat(patient.newPluginReservation("careless").tryResize(18 * MB)).isTrue();
    }

    @Test
    void oneCallsBuffersLeaveRoomForOthers() {
        long held = 0;
        while (patient.tryAcquireBuffer(MB, held)) {
            held += MB;
        }

        assertThat(held).isEqualTo(3 * MB);
        assertThat(patient.tryAcquireBuffer(MB, 0)).isTrue();
    }
}
