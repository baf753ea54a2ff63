package dev.wdproxy.distribution.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReportTest {
    private static final Goal NEAR_THE_RELAY = Goal.against("relay", "Near", Work.RATE, ratio -> ratio >= 0.8);

    private final Results results = new Results();

    @Test
    void ratesAreComparedRoundByRound() {
        rates("relay", 1000, 4000, 2000);
        rates("waggle-dance", 300, 1000, 500);
        rates("wd", 900, 2000, 500);

        assertThat(squeeze(Report.figures(results))).isEqualTo("""
                | | relay | waggle-dance | wd |
                | - | - | - | - |
                | Calls a second | 2,000 (1,000 to 4,000) | 500 (300 to 1,000) | 900 (500 to 2,000) |
                | Ratio to relay | | 0.25 (0.25 to 0.30) | 0.50 (0.25 to 0.90) |
                | Ratio to waggle-dance | 4.00 (3.33 to 4.00) | | 2.00 (1.00 to 3.00) |
                """);
    }

    @Test
    void timeAndCpuAreForOneCall() {
        results.add("direct", new Work(4, Duration.ofSeconds(2), Optional.empty()).asTime());
        results.add("wd", new Work(2, Duration.ofSeconds(2), Optional.of(Duration.ofMillis(600))).asTime());

        assertThat(squeeze(Report.figures(results))).endsWith("""
                | Time a call, ms | 500.0 | 1,000.0 |
                | Ratio to direct | | 2.00 |
                | Proxy's CPU a call, ms | | 300.0 |
                """);
    }

    @Test
    void aGoalGoesByTheMedianUnlessItIsForEveryRound() {
        rates("relay", 100, 100, 100);
        rates("wd", 70, 90, 80);
        Goal limit = Goal.of("Low", Work.RATE, rate -> rate < 85);

        assertThat(goals(NEAR_THE_RELAY, limit, limit.inEveryRound()))
                .contains("| Near | 0.800 | met |", "| Low | 80 | met |", "| Low, in every round | 90 | **missed** |");
    }

    @Test
    void aGoalWhoseTargetDidNotRunIsNotMet() {
        rates("wd", 90);

        assertThat(goals(NEAR_THE_RELAY)).contains("| Near | | not measured |");
    }

    @Test
    void aLinearGoalComparesTheTimeOfOneItem() {
        Figure small = Figure.plain("Small", "%f");
        Figure large = Figure.plain("Large", "%f");
        results.add("wd", new Sample().with(small, 2).with(large, 16));

        assertThat(goals(Goal.linear("one", "before", small, large, 8), Goal.linear("one", "before", small, large, 4)))
                .contains("| 1.00 | met |", "| 2.00 | **missed** |");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            990 985 980; 1.5% +/- 1.2% | met
            1000 980 960; 2.0% +/- 5.0% | unresolved
            950 945 940; 5.5% +/- 1.2% | **missed**
            1000; 0.0% | unresolved
            """)
    void thePluginsGoalNeedsItsWholeIntervalOnOneSide(String withPlugins, String expected) {
        for (String rate : Splitter.on(' ').split(withPlugins)) {
            rates("wd", 1000);
            rates("wd with ten plugins", Double.parseDouble(rate));
        }

        assertThat(goals(new TenPlugins().goals().get(0))).contains("| " + expected);
    }

    private void rates(String target, double... rounds) {
        Arrays.stream(rounds).forEach(rate -> results.add(target, new Sample().with(Work.RATE, rate)));
    }

    private String goals(Goal... goals) {
        return squeeze(Report.goals(List.of(goals), results));
    }

    private static String squeeze(String table) {
        return table.replaceAll(" +", " ").replaceAll("-{3,}", "-");
    }
}
