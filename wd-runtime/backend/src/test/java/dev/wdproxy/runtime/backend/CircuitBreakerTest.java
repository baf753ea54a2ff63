package dev.wdproxy.runtime.backend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.Test;

class CircuitBreakerTest {
    @Test
    void staysClosedIfTheProbeCannotStart() {
        Executor outOfThreads = task -> {
            throw new RejectedExecutionException("unable to create native thread");
        };
        CircuitBreaker breaker = new CircuitBreaker(Duration.ofSeconds(1), outOfThreads, () -> true);

        assertThatCode(breaker::open).doesNotThrowAnyException();

        assertThat(breaker.isOpen()).isFalse();
    }
}
