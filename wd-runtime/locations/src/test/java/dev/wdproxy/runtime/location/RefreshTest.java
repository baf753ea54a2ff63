package dev.wdproxy.runtime.location;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class RefreshTest {
    private long now;
    private int readings;
    private Duration takes = Duration.ZERO;
    private boolean fails;
    private final Refresh refresh = new Refresh("the test's", this::read, Runnable::run, () -> now);

    private void read() throws IOException {
        readings++;
        now += takes.toNanos();
        if (fails) {
            throw new IOException("down");
        }
    }

    private int readingsAfter(Duration pause, boolean anew) {
        now += pause.toNanos();
        refresh.request(anew);
        return readings;
    }

    @Test
    void aQuickReadingIsRepeatedOnDemandAndWhenItIsOld() {
        assertThat(readingsAfter(Duration.ZERO, false)).isEqualTo(1);
        assertThat(readingsAfter(Duration.ofMinutes(9), false)).isEqualTo(1);
        assertThat(readingsAfter(Duration.ZERO, true)).isEqualTo(2);
        assertThat(readingsAfter(Duration.ofMinutes(10), false)).isEqualTo(3);
    }

    @Test
    void aSlowReadingRestsTenTimesAsLongWhateverIsAsked() {
        takes = Duration.ofMinutes(3);

        assertThat(readingsAfter(Duration.ZERO, true)).isEqualTo(1);
        assertThat(readingsAfter(Duration.ofMinutes(29), true)).isEqualTo(1);
        assertThat(readingsAfter(Duration.ofMinutes(1), false)).isEqualTo(2);
    }

    @Test
    void callsThatKeepAskingHaveItReadForATenthOfTheTime() {
        takes = Duration.ofSeconds(1);

        while (now < Duration.ofSeconds(1000).toNanos()) {
            int unused = readingsAfter(Duration.ofMillis(100), true);
        }

        assertThat(readings).isBetween(100, 115);
    }

    @Test
    void aSlowReadingThatFailsRestsAsLong() {
        takes = Duration.ofMinutes(3);
        fails = true;

        assertThat(readingsAfter(Duration.ZERO, true)).isEqualTo(1);
        assertThat(readingsAfter(Duration.ofMinutes(29), true)).isEqualTo(1);
        assertThat(readingsAfter(Duration.ofMinutes(1), false)).isEqualTo(2);
    }

    @Test
    void whatNeverAnswersIsWaitedForTenMinutesAndTriedAgain() {
        fails = true;

        assertThat(readingsAfter(Duration.ofHours(1), false)).isEqualTo(1);
        assertThat(readingsAfter(Duration.ofSeconds(1), false)).isEqualTo(1);
        assertThat(readingsAfter(Duration.ofMinutes(9), false)).isEqualTo(2);
        assertThat(refresh.isOverdue()).isFalse();
        assertThat(readingsAfter(Duration.ofMinutes(1), false)).isEqualTo(3);
        assertThat(refresh.isOverdue()).isTrue();
        assertThat(refresh.hasSucceeded()).isFalse();
    }
}
