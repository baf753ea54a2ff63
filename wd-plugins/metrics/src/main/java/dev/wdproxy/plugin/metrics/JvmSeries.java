package dev.wdproxy.plugin.metrics;

import io.prometheus.client.Collector;
import io.prometheus.client.Collector.MetricFamilySamples;
import io.prometheus.client.hotspot.BufferPoolsExports;
import io.prometheus.client.hotspot.ClassLoadingExports;
import io.prometheus.client.hotspot.GarbageCollectorExports;
import io.prometheus.client.hotspot.MemoryPoolsExports;
import io.prometheus.client.hotspot.StandardExports;
import io.prometheus.client.hotspot.ThreadExports;
import io.prometheus.client.hotspot.VersionInfoExports;
import java.util.List;
import java.util.Set;

/** The JVM's and the process's series. A class of its own, so that JMX is loaded at the first scrape, not at start. */
final class JvmSeries {
    private static final List<Collector> COLLECTORS = List.of(
            new StandardExports(),
            new MemoryPoolsExports(),
            new BufferPoolsExports(),
            new GarbageCollectorExports(),
            new ThreadExports(),
            new ClassLoadingExports(),
            new VersionInfoExports());

    /** These stop or visit every thread, and wd has one for each client. */
    private static final Set<String> COSTLY =
            Set.of("jvm_threads_deadlocked", "jvm_threads_deadlocked_monitor", "jvm_threads_state");

    private JvmSeries() {}

    static List<MetricFamilySamples> collect() {
        return COLLECTORS.stream()
                .flatMap(collector -> collector.collect(name -> !COSTLY.contains(name)).stream())
                .toList();
    }
}
