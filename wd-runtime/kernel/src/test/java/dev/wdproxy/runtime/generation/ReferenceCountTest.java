package dev.wdproxy.runtime.generation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class ReferenceCountTest {
    @Test
    void closesWhenTheLastLeaseEnds() {
        AtomicInteger closes = new AtomicInteger();
        ReferenceCount leases = new ReferenceCount(closes::incrementAndGet);
        assertThat(leases.acquire()).isTrue();

        leases.retire();
        assertThat(leases.acquire()).isFalse();
        assertThat(closes).hasValue(0);

        leases.release();
        assertThat(leases.acquire()).isFalse();
        assertThat(closes).hasValue(1);
    }

    @Test
    void closesOnceAndNeverUnderALease() throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(4);
        try {
            for (int round = 0; round < 50; round++) {
                AtomicInteger closes = new AtomicInteger();
                ReferenceCount leases = new ReferenceCount(closes::incrementAndGet);
                CountDownLatch busy = new CountDownLatch(4);
                List<Future<Integer>> closesSeen = new ArrayList<>();
                for (int i = 0; i < 4; i++) {
                    closesSeen.add(threads.submit(() -> useUntilRetired(leases, busy, closes)));
                }
                busy.await();
                leases.retire();
                for (Future<Integer> seen : closesSeen) {
                    assertThat(seen.get()).isZero();
                }
                assertThat(closes).hasValue(1);
            }
        } finally {
            threads.shutdownNow();
        }
    }

    private static int useUntilRetired(ReferenceCount leases, CountDownLatch busy, AtomicInteger closes) {
        int seen = 0;
        busy.countDown();
        while (leases.acquire()) {
            seen += closes.get();
            leases.release();
        }
        return seen;
    }
}
