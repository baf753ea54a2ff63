package dev.wdproxy.runtime.service;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.wdproxy.runtime.config.ConfigurationException;
import dev.wdproxy.spi.service.Service;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/** The services that are running, in the order of their starts. Safe on any thread. */
public final class Services implements AutoCloseable {
    private final List<RunningService> running = new CopyOnWriteArrayList<>();
    private final AtomicBoolean stopping = new AtomicBoolean();
    private final Path folders;
    private final Optional<String> bindAddress;
    private final ExecutorService workers;

    public Services(Path stateDir, Optional<String> bindAddress, ExecutorService workers) {
        folders = stateDir.resolve("services");
        this.bindAddress = bindAddress;
        this.workers = workers;
    }

    /** Gives each service the configuration of the generation just installed, and closes those that it lacks. */
    public synchronized void update(Map<String, ServiceRegistration> installed) {
        List<RunningService> removed = new ArrayList<>();
        // The plugins' code runs last, so that a slow close cannot delay another service's new access rules.
        for (RunningService service : running) {
            ServiceRegistration next = installed.get(service.name);
            if (next != null && next.type().equals(service.registration.type())) {
                service.registration = next;
            } else {
                removed.add(service);
            }
        }
        close(removed);
        running.forEach(service -> service.run("reload", service.service()::reloaded));
    }

    /**
     * Starts the installed generation's services that are not running, and returns a line for each that failed.
     *
     * @param required whether to throw a {@link ConfigurationException} at the first failure instead
     */
    public synchronized List<String> startMissing(Map<String, ServiceRegistration> installed, boolean required) {
        List<String> failures = new ArrayList<>();
        installed.forEach((plugin, registration) -> {
            if (!stopping.get() && find(plugin).isEmpty()) {
                RunningService service = new RunningService(registration, folders, bindAddress);
                service.start()
                        .ifPresentOrElse(
                                e -> failures.add("the service of plugin '" + plugin + "' failed to start: " + e),
                                () -> running.add(service));
            }
            if (required && !failures.isEmpty()) {
                stopping.set(true);
                throw new ConfigurationException(failures);
            }
        });
        return failures;
    }

    /** A plugin's service, from the end of its start until it is about to be closed. */
    public Optional<Service> find(String plugin) {
        return running.stream()
                .filter(service -> service.name.equals(plugin))
                .findFirst()
                .map(RunningService::service);
    }

    /** The keys that need a restart, and differ from what they were when their service started. */
    public Stream<String> changedRestartKeys() {
        return running.stream()
                .map(service -> Maps.difference(service.keysAtStart, service.registration.restartKeys()))
                .flatMap(
                        keys -> Stream.of(keys.entriesDiffering(), keys.entriesOnlyOnLeft(), keys.entriesOnlyOnRight()))
                .flatMap(keys -> keys.keySet().stream())
                .sorted();
    }

    /** The names of the plugins whose services are not ready. */
    public List<String> notReady() {
        return running.stream()
                .filter(service -> !service.isReady())
                .map(service -> service.name)
                .toList();
    }

    /** Drains all services side by side, and interrupts those that outlast the timeout. Only the first call does so. */
    public void drain(Duration timeout) {
        if (stopping.compareAndSet(false, true)) {
            List<Callable<Object>> drains = new ArrayList<>();
            for (RunningService service : running) {
                drains.add(() -> service.run("drain", () -> service.service().drain(timeout)));
            }
            try {
                workers.invokeAll(drains, timeout.toNanos(), TimeUnit.NANOSECONDS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    }

    @Override
    public synchronized void close() {
        stopping.set(true);
        close(List.copyOf(running));
    }

    private void close(List<RunningService> services) {
        running.removeAll(services);
        Lists.reverse(services).forEach(RunningService::close);
    }
}
