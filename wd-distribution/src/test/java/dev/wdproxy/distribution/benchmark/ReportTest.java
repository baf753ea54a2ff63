package dev.wdproxy.distribution.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wdproxy.distribution.benchmark.Workload.Unit;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ReportTest {
    @Test
    void ratesAreComparedWithTheRelayRoundByRound() {
        Map<String, List<Sample>> samples = Map.of(
                "relay", List.of(turn(2000, 20), turn(8000, 80), turn(4000, 40)),
                "wd", List.of(turn(1800, 36), turn(4000, 120), turn(1000, 50)));

        assertThat(table(Unit.CALLS_A_SECOND, samples))
                .contains("| relay | 2,000 (1,000 to 4,000) | | 10.0 (10.0 to 10.0) |")
                .contains("| wd | 900 (500 to 2,000) | 0.50 (0.25 to 0.90) | 30.0 (20.0 to 50.0) |");
    }

    @Test
    void aSlowerTargetTakesMoreOfTheRelaysTime() {
        Map<String, List<Sample>> samples = Map.of("relay", List.of(turn(4, 160)), "wd", List.of(turn(2, 600)));

        assertThat(table(Unit.SECONDS_A_CALL, samples))
                .contains("| wd | 1.00 (1.00 to 1.00) | 2.00 (2.00 to 2.00) | 300 (300 to 300) |");
    }

    @Test
    void whatWasNotMeasuredStaysEmpty() {
        Sample direct = new Sample(10, Duration.ofSeconds(2), Optional.empty());

        assertThat(table(Unit.CALLS_A_SECOND, Map.of("direct", List.of(direct))))
                .contains("| direct | 5 (5 to 5) | | |");
    }

    private static Sample turn(long calls, long cpuMillis) {
        return new Sample(calls, Duration.ofSeconds(2), Optional.of(Duration.ofMillis(cpuMillis)));
    }

    private static String table(Unit unit, Map<String, List<Sample>> samples) {
        return Report.table(unit, samples).replaceAll(" +", " ");
    }
}
