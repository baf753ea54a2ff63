package dev.wdproxy.runtime.wire;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class WatchdogTest {
    @Test
    void anOverdueConnectionIsClosedEvenIfNoThreadCanBeStarted() {
        Watchdog watchdog = new Watchdog(task -> {
            throw new RejectedExecutionException("unable to create native thread");
        });
        AtomicBoolean closed = new AtomicBoolean();
        watchdog.watch(() -> closed.set(true)).until(0);

        watchdog.closeOverdue();

        assertThat(closed).isTrue();
    }
}
