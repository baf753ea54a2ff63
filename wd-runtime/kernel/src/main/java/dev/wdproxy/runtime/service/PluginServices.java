package dev.wdproxy.runtime.service;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.wdproxy.runtime.config.ConfigurationException;
import dev.wdproxy.runtime.config.ServerSettings;
import dev.wdproxy.spi.service.Service;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.stream.Stream;

/** The plugins' services. They run on other threads, so one that hangs blocks no reload or stop. Safe on any thread. */
public final class PluginServices implements AutoCloseable {
    /** In the order of their starts. One that a reload removed stays here until it is closed. */
    private final List<RunningService> all = new CopyOnWriteArrayList<>();

    private final RunningService.Host host;
    private volatile boolean stopping;

    public PluginServices(Path stateDir, ServerSettings settings, Executor workers) {
        host = new RunningService.Host(stateDir.resolve("services"), settings, workers);
    }

    /** Gives each service its new configuration, and removes the others. The result is done when those are closed. */
    public CompletableFuture<?> update(Map<String, ServiceRegistration> installed) {
        all.removeIf(service -> service.closed.isDone());
        List<RunningService> gone = registered()
                .filter(service -> !service.switchTo(installed.get(service.name)))
                .toList();
        gone.forEach(RunningService::remove);
        return CompletableFuture.allOf(gone.stream().map(one -> one.closed).toArray(CompletableFuture[]::new));
    }

    /**
     * Follows {@link #update}: calls {@code reloaded}, starts the missing services, and returns a line for each failure.
     *
     * @param isFirst whether to wait for each start without limit, and throw {@link ConfigurationException} if it fails
     */
    public List<String> settle(Map<String, ServiceRegistration> installed, Future<?> removals, boolean isFirst) {
        long deadline = System.nanoTime() + host.patience().toNanos();
        registered().flatMap(RunningService::reload).toList().forEach(step -> RunningService.await(step, deadline));
        RunningService.await(removals, deadline);
        List<String> failures = new ArrayList<>();
        installed.forEach((plugin, registration) -> {
            startIfMissing(registration, isFirst)
                    .flatMap(service -> service.awaitStart(isFirst ? System.nanoTime() + Long.MAX_VALUE : deadline))
                    .ifPresent(failure -> failures.add("the service of plugin '" + plugin + "' " + failure));
            if (isFirst && !failures.isEmpty()) {
                stopping = true;
                throw new ConfigurationException(failures);
            }
        });
        return failures;
    }

    private synchronized Optional<RunningService> startIfMissing(ServiceRegistration registration, boolean isFirst) {
        List<RunningService> earlier = all.stream()
                .filter(service -> service.name.equals(registration.owner().name()))
                .toList();
        if (stopping || earlier.stream().anyMatch(service -> !service.removed)) {
            return Optional.empty();
        }
        RunningService service = new RunningService(registration, host, isFirst);
        all.add(service);
        service.startAfter(earlier);
        return Optional.of(service);
    }

    private Stream<RunningService> registered() {
        return all.stream().filter(service -> !service.removed);
    }

    /** A plugin's service, from the end of its start until it is removed or about to be closed. */
    public Optional<Service> find(String plugin) {
        return registered()
                .filter(service -> service.started && service.name.equals(plugin))
                .findFirst()
                .map(RunningService::service);
    }

    /** The keys that need a restart, and differ from what they were when their service started. */
    public Stream<String> changedRestartKeys() {
        return registered()
                .map(service -> Maps.difference(service.keysAtStart, service.registration.restartKeys()))
                .flatMap(
                        keys -> Stream.of(keys.entriesDiffering(), keys.entriesOnlyOnLeft(), keys.entriesOnlyOnRight()))
                .flatMap(keys -> keys.keySet().stream())
                .sorted();
    }

    /** Whether each service that started with wd has been ready once. So no edit takes wd's other ports out of use. */
    public boolean isReady() {
        return registered().noneMatch(RunningService::holdsReadiness);
    }

    /** Drains all services side by side, for at most the stop's timeout. Only the first call does so. */
    public void drain() {
        if (beginStop()) {
            long deadline = System.nanoTime() + host.stopTimeout().toNanos();
            all.stream().map(RunningService::drain).toList().forEach(step -> RunningService.await(step, deadline));
        }
    }

    private synchronized boolean beginStop() {
        boolean isFirst = !stopping;
        stopping = true;
        return isFirst;
    }

    @Override
    public void close() {
        beginStop();
        Lists.reverse(List.copyOf(all)).forEach(RunningService::close);
    }
}
