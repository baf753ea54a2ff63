package dev.wdproxy.runtime.chain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wdproxy.runtime.chain.KnownLocks.Handle;
import dev.wdproxy.runtime.chain.KnownLocks.Known;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class KnownLocksTest {
    private final KnownLocks known = new KnownLocks();

    private static Handle lock(long number) {
        return new Handle(null, true, number);
    }

    private static Known grantedAgo(Duration age) {
        return new Known(List.of(), true, null, System.nanoTime() - age.toNanos());
    }

    @Test
    void anOldIdIsLookedUpAgainSinceItMayStandForAnotherLockByNow() {
        known.put(lock(1), grantedAgo(Duration.ofMinutes(11)));
        known.put(lock(2), grantedAgo(Duration.ofMinutes(1)));

        assertThat(known.get(lock(1))).isNull();
        assertThat(known.get(lock(2))).isNotNull();
    }

    @Test
    void aFloodPushesOutWhatIsNotInUse() {
        for (int number = 1; number < 20_000; number++) {
            known.put(lock(number), grantedAgo(Duration.ZERO));
            assertThat(known.get(lock(1))).isNotNull();
        }

        assertThat(known.get(lock(2))).isNull();
    }
}
