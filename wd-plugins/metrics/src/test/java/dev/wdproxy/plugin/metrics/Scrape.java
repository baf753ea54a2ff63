package dev.wdproxy.plugin.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wdproxy.testkit.ProxyExtension;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One scrape, read as strictly as Prometheus would: a line that is malformed or repeated fails the test. */
record Scrape(Map<String, String> types, List<Scrape.Series> series) {
    private static final Pattern LABEL = Pattern.compile("([a-zA-Z_]\\w*)=\"((?:[^\"\\\\]++|\\\\.)*+)\",");
    private static final Pattern LINE = Pattern.compile("([a-zA-Z_]\\w*)\\{(.*)} (\\S+)");

    record Series(String name, Map<String, String> labels, double value) {}

    static Scrape of(ProxyExtension proxy) throws Exception {
        Scrape scrape = new Scrape(new LinkedHashMap<>(), new ArrayList<>());
        for (String line : proxy.http("/metrics").body().lines().toList()) {
            if (line.startsWith("# TYPE ")) {
                String[] words = line.split(" ", -1);
                assertThat(scrape.types.put(words[2], words[3])).as(line).isNull();
            } else if (!line.startsWith("# HELP ")) {
                scrape.series.add(parse(line));
            }
        }
        assertThat(scrape.series).map(one -> one.name + one.labels).doesNotHaveDuplicates();
        return scrape;
    }

    private static Series parse(String line) {
        Matcher parts = LINE.matcher(line);
        assertThat(parts.matches()).as(line).isTrue();
        assertThat(LABEL.matcher(parts.group(2)).replaceAll("")).as(line).isEmpty();
        Map<String, String> labels = new LinkedHashMap<>();
        LABEL.matcher(parts.group(2))
                .results()
                .forEach(label -> assertThat(labels.put(label.group(1), label.group(2)))
                        .as(line)
                        .isNull());
        return new Series(parts.group(1), labels, Double.parseDouble(parts.group(3)));
    }

    /** The series of a name that have all these among their label values. */
    List<Series> find(String name, String... labelValues) {
        return series.stream()
                .filter(one -> one.name.equals(name) && one.labels.values().containsAll(List.of(labelValues)))
                .toList();
    }

    /** Their sum; there must be at least one. */
    double value(String name, String... labelValues) {
        List<Series> found = find(name, labelValues);
        assertThat(found).as(name + List.of(labelValues)).isNotEmpty();
        return found.stream().mapToDouble(Series::value).sum();
    }
}
