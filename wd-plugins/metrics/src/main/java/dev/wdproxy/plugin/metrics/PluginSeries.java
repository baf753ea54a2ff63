package dev.wdproxy.plugin.metrics;

import dev.wdproxy.spi.metrics.RuntimeStatus;
import io.prometheus.client.Collector;
import io.prometheus.client.Collector.MetricFamilySamples;
import io.prometheus.client.Collector.MetricFamilySamples.Sample;
import io.prometheus.client.CounterMetricFamily;
import io.prometheus.client.GaugeMetricFamily;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The counters, timers and gauges that plugins have created. Prometheus drops a whole scrape for one invalid or repeated
 * name, so names are made valid here, and a metric whose name is taken is left out.
 */
final class PluginSeries {
    private static final Logger LOG = LoggerFactory.getLogger(PluginSeries.class);
    private static final String UPPER_BOUND = "le";

    private final RuntimeStatus status;
    private final Set<String> warnedOf = ConcurrentHashMap.newKeySet();

    PluginSeries(RuntimeStatus status) {
        this.status = status;
    }

    /** Adds them to the families that have been collected so far. */
    void addTo(List<MetricFamilySamples> families) {
        List<Metric> metrics = new ArrayList<>();
        status.counters().forEach(count -> metrics.add(counter(count)));
        status.timers().forEach(timing -> metrics.add(timer(timing)));
        status.gauges().forEach(reading -> metrics.add(gauge(reading)));

        Set<String> taken = new HashSet<>();
        families.forEach(family -> Collections.addAll(taken, family.getNames()));
        for (Metric metric : metrics) {
            List<String> names = List.of(metric.family().getNames());
            List<String> labels = append(metric.labels(), PrometheusRoute.APPLICATION);
            if (Set.copyOf(labels).size() == labels.size() && Collections.disjoint(taken, names)) {
                taken.addAll(names);
                families.add(metric.family());
            } else if (warnedOf.add(metric.name())) {
                LOG.warn("The metric '{}' is not exported: its name, or one of its labels, is taken", metric.name());
            }
        }
    }

    private static Metric counter(RuntimeStatus.Count count) {
        List<String> labels = valid(count.labels());
        CounterMetricFamily family = new CounterMetricFamily(fullName(count.name()), count.help(), labels);
        count.series().forEach((values, value) -> family.addMetric(values, value.doubleValue()));
        return new Metric(count.name(), labels, family);
    }

    private static Metric gauge(RuntimeStatus.Reading reading) {
        List<String> labels = valid(reading.labels());
        GaugeMetricFamily family = new GaugeMetricFamily(fullName(reading.name()), reading.help(), labels);
        reading.series().forEach(family::addMetric);
        return new Metric(reading.name(), labels, family);
    }

    private static Metric timer(RuntimeStatus.Timing timing) {
        String name = fullName(timing.name()).replaceFirst("_seconds$", "") + "_seconds";
        List<String> labels = valid(timing.labels());
        List<String> bucketLabels = append(labels, UPPER_BOUND);
        List<Sample> samples = new ArrayList<>();
        timing.series().forEach((values, histogram) -> {
            histogram.atMost().forEach((bound, count) -> {
                String seconds = Collector.doubleToGoString(bound.toNanos() / Collector.NANOSECONDS_PER_SECOND);
                samples.add(new Sample(name + "_bucket", bucketLabels, append(values, seconds), count.doubleValue()));
            });
            samples.add(new Sample(name + "_bucket", bucketLabels, append(values, "+Inf"), (double) histogram.count()));
            samples.add(new Sample(name + "_count", labels, values, (double) histogram.count()));
            samples.add(new Sample(name + "_sum", labels, values, histogram.totalSeconds()));
        });
        return new Metric(
                timing.name(),
                bucketLabels,
                new MetricFamilySamples(name, Collector.Type.HISTOGRAM, timing.help(), samples));
    }

    private static String fullName(String name) {
        return valid(name.contains(".") ? name : "wd_" + name);
    }

    private static List<String> valid(List<String> names) {
        return names.stream().map(PluginSeries::valid).toList();
    }

    private static String valid(String name) {
        return Collector.sanitizeMetricName(name).replace(':', '_');
    }

    private static List<String> append(List<String> list, String last) {
        return Stream.concat(list.stream(), Stream.of(last)).toList();
    }

    /** A metric under its plugin's name for it, with every label that its samples have. */
    private record Metric(String name, List<String> labels, MetricFamilySamples family) {}
}
