package dev.wdproxy.plugin.metrics;

import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.metrics.RuntimeStatus;
import io.prometheus.client.Collector;
import io.prometheus.client.Collector.MetricFamilySamples;
import io.prometheus.client.CounterMetricFamily;
import io.prometheus.client.GaugeMetricFamily;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;

/** Collects every series for one export. Gauges are read each time, so a removed metastore's disappear. */
final class Readings {
    private final CallSeries calls;
    private final RuntimeStatus status;
    private final List<Metastore> metastores;
    private final PluginSeries plugins;

    Readings(CallSeries calls, RuntimeStatus status, List<Metastore> metastores) {
        this.calls = calls;
        this.status = status;
        this.metastores = metastores;
        plugins = new PluginSeries(status);
    }

    List<MetricFamilySamples> take() {
        List<MetricFamilySamples> families = new ArrayList<>();
        for (Collector collector : calls.collectors()) {
            families.addAll(collector.collect());
        }
        // The client library adds each series' creation time, which only OpenMetrics has a use for.
        families.forEach(family -> family.samples.removeIf(sample -> sample.name.equals(family.name + "_created")));
        families.add(new GaugeMetricFamily(
                "wd_client_connections", "Open connections of clients", status.clientConnections()));
        families.add(new GaugeMetricFamily(
                "wd_spilled_bytes", "Bytes of calls in flight that are on disk", (double) status.spilledBytes()));
        families.add(new GaugeMetricFamily(
                "wd_config_last_reload_applied",
                "0 from a refused reload until one is applied",
                status.lastReload().map(RuntimeStatus.Reload::applied).orElse(true) ? 1 : 0));
        addAvailability(families);
        addPools(families);
        addMemory(families);
        families.addAll(JvmSeries.collect());
        plugins.addTo(families);
        return families;
    }

    private void addAvailability(List<MetricFamilySamples> families) {
        GaugeMetricFamily gauge = new GaugeMetricFamily(
                "wd_metastore_available", "Whether a metastore answered its last poll", List.of("metastore"));
        for (Metastore metastore : metastores) {
            RuntimeStatus.Availability found = status.availability(metastore);
            if (found != RuntimeStatus.Availability.UNKNOWN) {
                gauge.addMetric(List.of(metastore.name()), found == RuntimeStatus.Availability.AVAILABLE ? 1 : 0);
            }
        }
        families.add(gauge);
    }

    private void addMemory(List<MetricFamilySamples> families) {
        RuntimeStatus.Memory memory = status.memory();
        families.add(new GaugeMetricFamily(
                "wd_memory_budget_bytes", "The heap that calls and plugins may hold", (double) memory.budget()));
        families.add(new GaugeMetricFamily("wd_memory_used_bytes", "What they hold of it", List.of("by"))
                .addMetric(List.of("calls"), (double) memory.usedByCalls())
                .addMetric(List.of("plugins"), (double) memory.keptByPlugins()));
        families.add(new GaugeMetricFamily("wd_memory_waiting_calls", "Calls that wait for memory", memory.waiting()));
        families.add(new CounterMetricFamily("wd_memory_refusals", "Times that memory was refused", List.of("to"))
                .addMetric(List.of("calls"), (double) memory.refusedCalls())
                .addMetric(List.of("plugins"), (double) memory.refusedPlugins()));
    }

    private void addPools(List<MetricFamilySamples> families) {
        List<RuntimeStatus.Pool> pools = status.pools();
        families.add(gauge(pools, "wd_pool_busy_connections", "Connections in use", RuntimeStatus.Pool::busy));
        families.add(gauge(pools, "wd_pool_idle_connections", "Connections open and free", RuntimeStatus.Pool::idle));
        families.add(
                gauge(pools, "wd_pool_max_connections", "The most connections allowed", RuntimeStatus.Pool::capacity));
        families.add(
                gauge(pools, "wd_pool_waiting_calls", "Calls that wait for a connection", RuntimeStatus.Pool::waiting));
    }

    private static GaugeMetricFamily gauge(
            List<RuntimeStatus.Pool> pools, String name, String help, ToIntFunction<RuntimeStatus.Pool> value) {
        GaugeMetricFamily gauge = new GaugeMetricFamily(name, help, List.of("metastore", "endpoint"));
        pools.forEach(
                pool -> gauge.addMetric(List.of(pool.metastore().name(), pool.endpoint()), value.applyAsInt(pool)));
        return gauge;
    }
}
