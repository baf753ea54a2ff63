package dev.wdproxy.distribution.benchmark;

import com.google.common.math.Quantiles;
import dev.wdproxy.distribution.benchmark.Workload.Unit;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/** A workload's figures as a Markdown table. Each cell is a median over the rounds, with the least and the most. */
final class Report {
    private static final String ROW = "| %-12s | %-30s | %-22s | %-30s |\n";

    private Report() {}

    static String table(Unit unit, Map<String, List<Sample>> samples) {
        boolean rate = unit == Unit.CALLS_A_SECOND;
        StringBuilder table = new StringBuilder();
        table.append(ROW.formatted(
                "Target",
                rate ? "Calls a second" : "Seconds a call",
                rate ? "Of the relay's rate" : "Of the relay's time",
                rate ? "Proxy CPU a call, us" : "Proxy CPU a call, ms"));
        table.append(ROW.formatted("", "", "", "").replace(' ', '-'));

        List<Double> relay = figures(rate, samples.getOrDefault(Relay.NAME, List.of()));
        samples.forEach((target, turns) -> {
            List<Double> figures = figures(rate, turns);
            // Round by round, so that each ratio compares turns that were close in time.
            List<Double> ratios = IntStream.range(0, relay.size())
                    .mapToObj(round -> figures.get(round) / relay.get(round))
                    .toList();
            List<Double> cpu = turns.stream()
                    .flatMap(turn -> turn.cpuMicrosACall().stream())
                    .map(micros -> rate ? micros : micros / 1000)
                    .toList();
            table.append(ROW.formatted(
                    target,
                    cell(figures, rate ? "%,.0f" : "%.2f"),
                    target.equals(Relay.NAME) ? "" : cell(ratios, "%.2f"),
                    cell(cpu, rate ? "%,.1f" : "%,.0f")));
        });
        return table.toString();
    }

    private static List<Double> figures(boolean rate, List<Sample> turns) {
        return turns.stream()
                .map(turn -> rate ? turn.callsASecond() : 1 / turn.callsASecond())
                .toList();
    }

    private static String cell(List<Double> values, String number) {
        if (values.isEmpty()) {
            return "";
        }
        return String.format(
                Locale.ROOT,
                number + " (" + number + " to " + number + ")",
                Quantiles.median().compute(values),
                Collections.min(values),
                Collections.max(values));
    }
}
