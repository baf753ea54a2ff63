package dev.wdproxy.spi.metrics;

import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.spi.config.Secret;
import dev.wdproxy.spi.config.Settings;
import dev.wdproxy.spi.operation.HiveVersion;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;

/** How wd is doing, for observers. The runtime implements it; it is safe on any thread, and never waits for a metastore. */
public interface RuntimeStatus {
    /** The Thrift connections that are open. */
    int clientConnections();

    /** How many bytes of calls in flight are on disk. */
    long spilledBytes();

    /** How the memory budget is used. */
    Memory memory();

    /** What the last poll of a metastore found. */
    Availability availability(Metastore metastore);

    /** The version that a metastore's entry states, or else the last one that a poll has learnt. */
    Optional<HiveVersion> hiveVersion(Metastore metastore);

    /** When the last poll of all metastores ended. */
    Optional<Instant> lastPoll();

    /** Starts a poll in the background, unless one has just ended or is waiting its turn. */
    void pollSoon();

    /** The plugins that have links, in the order that a call meets them. */
    List<Step> chain();

    /**
     * A key of the server file as its owner read or {@linkplain Settings#show shows} it, if that is a string, number,
     * flag or enum. So a {@link Secret} is never given, nor what stands in a map, list or record.
     */
    Optional<String> setting(String key);

    /** The same for a key in a metastore's entry. */
    Optional<String> setting(Metastore metastore, String key);

    /** One for each endpoint of each metastore. */
    List<Pool> pools();

    /** The counters of all plugins. */
    List<Count> counters();

    /** The timers of all plugins. */
    List<Timing> timers();

    /** Reads the gauges of this chain's plugins. It waits at most a second, and leaves out those that fail or are late. */
    List<Reading> gauges();

    /** What came of the last edit of the files, or change by another replica; empty if there has been none. */
    Optional<Reload> lastReload();

    /**
     * One attempt to apply a change.
     *
     * @param messages the mistakes; or if it was applied, the keys that need a restart and the services that failed to
     *     start. They may quote the operator's files
     */
    record Reload(Instant time, boolean applied, List<String> messages) {}

    /**
     * The memory budget, in bytes.
     *
     * @param usedByCalls what calls in flight hold, beyond the little that each may use without asking
     * @param keptByPlugins what plugins keep between calls
     * @param waiting the calls that wait for memory
     * @param refusedCalls how often a call was refused memory, since the start
     * @param refusedPlugins how often a plugin was refused room to keep something, since the start
     */
    record Memory(
            long budget, long usedByCalls, long keptByPlugins, int waiting, long refusedCalls, long refusedPlugins) {}

    /** A plugin's place in the chain. */
    record Step(Stage stage, String plugin) {}

    /** Whether a metastore answers a real call. */
    enum Availability {
        AVAILABLE,
        UNAVAILABLE,
        /** It has not been polled yet. */
        UNKNOWN
    }

    /**
     * The connections to one endpoint.
     *
     * @param waiting the calls that wait for one
     */
    record Pool(Metastore metastore, String endpoint, int busy, int idle, int waiting, int capacity) {}

    /**
     * One counter.
     *
     * @param series its value for each list of label values
     */
    record Count(String name, String help, List<String> labels, Map<List<String>, Long> series) {}

    /**
     * One timer.
     *
     * @param series its histogram for each list of label values
     */
    record Timing(String name, String help, List<String> labels, Map<List<String>, Histogram> series) {}

    /**
     * The durations in one series of a timer.
     *
     * @param atMost for each bucket's upper bound, how many durations were no longer than that
     */
    record Histogram(long count, double totalSeconds, SortedMap<Duration, Long> atMost) {}

    /**
     * One gauge.
     *
     * @param series its value for each list of label values
     */
    record Reading(String name, String help, List<String> labels, Map<List<String>, Double> series) {}
}
