package dev.wdproxy.runtime.backend;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wdproxy.runtime.wire.Watchdog;
import dev.wdproxy.spi.Caller;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.ReentrantLock;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How many of an endpoint's permits each user gets, and which waiting user is served next. */
@Timeout(60)
class FairLimiterTest {
    private final ReentrantLock lock = new ReentrantLock();
    private final FairLimiter limiter = new FairLimiter(lock, 1);
    private final BlockingQueue<Served> served = new LinkedBlockingQueue<>();
    private final List<Thread> waiters = new ArrayList<>();

    private record Served(String user, FairLimiter.UserShare share) {}

    @AfterEach
    void stopWaiting() {
        waiters.forEach(Thread::interrupt);
    }

    private void locked(Runnable step) {
        lock.lock();
        try {
            step.run();
        } finally {
            lock.unlock();
        }
    }

    private FairLimiter.UserShare acquire(String user, long deadline) throws Exception {
        lock.lock();
        try {
            return limiter.acquire(user, deadline, () -> false);
        } finally {
            lock.unlock();
        }
    }

    private List<FairLimiter.UserShare> acquireAll(String user) throws Exception {
        List<FairLimiter.UserShare> taken = new ArrayList<>();
        try {
            while (true) {
                taken.add(acquire(user, 0));
            }
        } catch (TimeoutException full) {
            return taken;
        }
    }

    private void queue(String user) {
        Thread waiter = new Thread(new FutureTask<>(() -> served.add(new Served(user, acquire(user, Watchdog.NEVER)))));
        waiters.add(waiter);
        waiter.start();
        while (waiter.getState() != Thread.State.TIMED_WAITING) {
            Thread.onSpinWait();
        }
    }

    @ParameterizedTest
    @CsvSource({"1,1,0,0,0", "2,1,1,0,0", "8,7,1,0,0", "16,14,1,1,0", "64,56,4,2,1"})
    void eachGreedyUserLeavesSomeForTheNext(int cap, int first, int second, int third, int fourth) throws Exception {
        locked(() -> limiter.resize(cap));

        assertThat(List.of(acquireAll("a"), acquireAll("b"), acquireAll("c"), acquireAll("d")))
                .map(List::size)
                .containsExactly(first, second, third, fourth);
    }

    @Test
    void usersTakeTurnsOnASinglePermit() throws Exception {
        FairLimiter.UserShare[] running = {acquire("greedy", 0)};
        List.of("greedy", "greedy", "greedy", "ann", "bob", "ann").forEach(this::queue);

        List<String> order = new ArrayList<>();
        for (int i = 0; i < 6; i++) {
            locked(() -> limiter.release(running[0]));
            Served next = served.take();
            order.add(next.user());
            running[0] = next.share();
        }

        assertThat(order).containsExactly("ann", "bob", "greedy", "ann", "greedy", "greedy");
    }

    @Test
    void twoGreedyUsersEvenOutAndLeaveAPermitFree() throws Exception {
        locked(() -> limiter.resize(8));
        List<FairLimiter.UserShare> ofFirst = acquireAll("first");
        assertThat(acquireAll("second")).hasSize(1);
        List.of("first", "first", "second", "second", "second").forEach(this::queue);

        locked(() -> limiter.release(ofFirst.get(0)));
        List<String> order = new ArrayList<>();
        for (FairLimiter.UserShare share : ofFirst.subList(1, 4)) {
            locked(() -> limiter.release(share));
            order.add(served.take().user());
        }

        assertThat(order.subList(0, 2)).containsOnly("second");
        assertThat(acquireAll("small")).hasSize(1);
    }

    @Test
    void callersWithNoNameHaveAShareForEachHostAndWdHasItsOwn() throws Exception {
        Caller here = new Caller(
                Optional.empty(), List.of(), Optional.of(InetAddress.getByAddress(new byte[] {127, 0, 0, 1})));
        Caller there = new Caller(
                Optional.empty(), List.of(), Optional.of(InetAddress.getByAddress(new byte[] {127, 0, 0, 2})));

        assertThat(List.of(here, there, Caller.INTERNAL, here.claiming("ann", List.of())))
                .map(FairLimiter::userOf)
                .doesNotHaveDuplicates();
        assertThat(FairLimiter.userOf(here.claiming("ann", List.of())))
                .isEqualTo(FairLimiter.userOf(there.claiming("ann", List.of("staff"))));
    }
}
