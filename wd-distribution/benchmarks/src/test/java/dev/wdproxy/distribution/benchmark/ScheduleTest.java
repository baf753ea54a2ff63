package dev.wdproxy.distribution.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ScheduleTest {
    @Test
    void theOrderRotatesAndWarmupDoesNotCount() throws Exception {
        List<String> turns = new ArrayList<>();

        Results results = new Schedule(1, 2, Duration.ZERO).run(List.of("a", "b", "c"), name -> name, name -> {
            turns.add(name);
            return new Sample().with(Work.RATE, turns.size());
        });

        assertThat(String.join("", turns)).isEqualTo("bca" + "abc" + "cab");
        assertThat(results.targets()).containsExactly("a", "b", "c");
        assertThat(results.values("a", Work.RATE)).containsExactly(4.0, 8.0);
    }
}
