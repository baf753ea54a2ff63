package dev.wdproxy.distribution.benchmark;

import dev.wdproxy.distribution.harness.Child;
import dev.wdproxy.distribution.harness.Jvm;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Lets targets take turns, round by round, so that a change in the machine's speed reaches them all alike. */
record Schedule(int warmupRounds, int rounds, Duration turn) {
    /** Starts a backend and the targets afresh. Returns each target's samples, one for each round that counts. */
    Map<String, List<Sample>> run(Workload workload, List<Target> targets, Path folder) throws Exception {
        Map<String, Endpoint> endpoints = new LinkedHashMap<>();
        try (Child backend = Jvm.ofThisModule()
                .options("-Xmx1g")
                .start("backend", folder.resolve("backend"), CannedMetastore.class.getName(), List.of())) {
            int port = Listener.awaitPort(backend);
            for (Target target : targets) {
                endpoints.put(target.name(), target.start(port, workload.heap(), folder.resolve(target.name())));
            }
            Map<String, List<Sample>> samples = takeTurns(workload, endpoints);
            // SIGTERM lets a profiler write its recording.
            for (Endpoint endpoint : endpoints.values()) {
                if (endpoint.proxy().isPresent()) {
                    endpoint.proxy().get().terminate();
                }
            }
            return samples;
        } finally {
            endpoints.values().forEach(Endpoint::close);
        }
    }

    private Map<String, List<Sample>> takeTurns(Workload workload, Map<String, Endpoint> endpoints) throws Exception {
        Map<String, List<Sample>> samples = new LinkedHashMap<>();
        List<Map.Entry<String, Endpoint>> order = new ArrayList<>(endpoints.entrySet());
        for (int round = -warmupRounds; round < rounds; round++) {
            System.err.print(round < 0 ? "-" : "#");
            for (Map.Entry<String, Endpoint> target : order) {
                Sample sample = measure(workload, target.getValue());
                List<Sample> turns = samples.computeIfAbsent(target.getKey(), name -> new ArrayList<>());
                if (round >= 0) {
                    turns.add(sample);
                }
            }
            Collections.rotate(order, 1);
        }
        System.err.println();
        return samples;
    }

    private Sample measure(Workload workload, Endpoint endpoint) throws Exception {
        // No target pays for collecting the replies of the one before it.
        System.gc();
        Optional<Duration> cpuBefore = endpoint.cpuTime();
        Workload.Work work = workload.run(endpoint, turn);
        return new Sample(
                work.calls(), work.elapsed(), endpoint.cpuTime().flatMap(after -> cpuBefore.map(after::minus)));
    }
}
