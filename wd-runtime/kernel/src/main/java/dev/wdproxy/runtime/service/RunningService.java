package dev.wdproxy.runtime.service;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Ints;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.wdproxy.runtime.backend.ContextLoader;
import dev.wdproxy.runtime.config.Port;
import dev.wdproxy.runtime.config.ServerSettings;
import dev.wdproxy.runtime.memory.OutOfMemory;
import dev.wdproxy.runtime.task.Scheduler;
import dev.wdproxy.runtime.task.Task;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.service.Service;
import dev.wdproxy.spi.service.ServiceContext;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One instance of a plugin's service, and that instance's view of wd. */
final class RunningService implements ServiceContext<Object> {
    private static final Logger LOG = LoggerFactory.getLogger(RunningService.class);

    final String name;
    final Map<String, Object> keysAtStart;
    final CompletableFuture<Boolean> closed = new CompletableFuture<>();
    volatile ServiceRegistration registration;
    volatile boolean started;
    volatile boolean removed;
    private final Host host;

    /** Runs start and each reloaded in turn. Drain and close run on workers, since they must not wait for those. */
    private final ExecutorService thread = Scheduler.singleThread("wd-service");

    private final FutureTask<?> drain;
    private final FutureTask<?> close;
    private volatile Future<?> lastStep = closed;
    private volatile @Nullable Service service;
    private volatile @Nullable Throwable startFailure;
    private volatile boolean awaitedByProbe;

    RunningService(ServiceRegistration registration, Host host, boolean awaitedByProbe) {
        this.registration = registration;
        this.host = host;
        this.awaitedByProbe = awaitedByProbe;
        name = registration.owner().name();
        keysAtStart = registration.restartKeys();
        drain = new FutureTask<>(() -> started ? run("drain", () -> service().drain(host.stopTimeout())) : null);
        close = new FutureTask<>(() -> service != null ? run("close", service::close) : null);
    }

    Service service() {
        return requireNonNull(service, "the factory returned no service");
    }

    /** Starts once the plugin's earlier instances have let go of their ports and files. A failure closes it. */
    void startAfter(List<RunningService> earlier) {
        lastStep = thread.submit(() -> {
            startFailure = run("start", () -> {
                for (RunningService instance : earlier) {
                    instance.closed.get();
                }
                service = registration.factory().apply(this);
                service().start();
                started = true;
            });
            if (!started) {
                remove();
            }
        });
    }

    /** Returns what went wrong, if anything. */
    Optional<String> awaitStart(long deadline) {
        if (!await(lastStep, deadline)) {
            LOG.warn("The service of plugin '{}' has not finished starting", name);
            return Optional.of("has not finished starting");
        }
        return Optional.ofNullable(startFailure).map(failure -> "failed to start: " + failure);
    }

    /** Takes the new configuration, or returns false if the new generation has no service of this type. */
    boolean switchTo(@Nullable ServiceRegistration next) {
        if (next == null || !next.type().equals(registration.type())) {
            return false;
        }
        registration = next;
        return true;
    }

    /** Queues a call of reloaded. Returns it to be waited for, unless it is behind a step that is still running. */
    Stream<Future<?>> reload() {
        boolean isIdle = lastStep.isDone();
        lastStep = thread.submit(() -> started ? run("reload", service()::reloaded) : null);
        if (!isIdle) {
            LOG.warn("The service of plugin '{}' is still in start or reloaded; it is told of this reload later", name);
        }
        return isIdle ? Stream.of(lastStep) : Stream.empty();
    }

    boolean holdsReadiness() {
        if (awaitedByProbe && started) {
            run("tell whether it is ready", () -> {
                if (service().isReady()) {
                    awaitedByProbe = false;
                }
            });
        }
        return awaitedByProbe;
    }

    /** Drains and closes it in the background. */
    void remove() {
        removed = true;
        host.workers().execute(() -> {
            await(drain(), System.nanoTime() + host.stopTimeout().toNanos());
            close();
        });
    }

    Future<?> drain() {
        if (!drain.isDone()) {
            host.workers().execute(drain);
        }
        return drain;
    }

    /** Interrupts whatever still runs, and closes it. A second caller waits for the first. */
    synchronized void close() {
        removed = true;
        if (!closed.isDone()) {
            drain.cancel(true);
            thread.shutdownNow();
            boolean unused = Uninterruptibles.awaitTerminationUninterruptibly(thread, host.patience());
            host.workers().execute(close);
            try {
                Uninterruptibles.getUninterruptibly(close, host.patience());
            } catch (ExecutionException | TimeoutException e) {
                close.cancel(true);
                LOG.error(
                        "The service of plugin '{}' failed to close in {} s",
                        name,
                        host.patience().toSeconds());
            }
            closed.complete(true);
        }
    }

    /** Returns whether the step ended by the deadline, which is a value of {@link System#nanoTime}. */
    static boolean await(Future<?> step, long deadline) {
        try {
            step.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | TimeoutException | CancellationException e) {
            OutOfMemory.rethrowFrom(e);
        }
        return false;
    }

    /** Runs the plugin's code with its class loader. A failure is logged and returned. */
    private @Nullable Throwable run(String verb, Task task) {
        ContextLoader scope = new ContextLoader(registration.owner().loader());
        try (scope) {
            task.run();
            return null;
        } catch (Exception | Error e) {
            OutOfMemory.rethrowFrom(e);
            LOG.error("The service of plugin '{}' failed to {}", name, verb, e);
            return e;
        }
    }

    @Override
    public Object config() {
        return registration.config();
    }

    @Override
    public PluginContext plugin() {
        return registration.plugin();
    }

    @Override
    public InetSocketAddress listenAddress(int port) {
        return new Port(port).on(host.settings().bindAddress());
    }

    @Override
    public Path dataFolder() throws IOException {
        // A plugin's name may be any text, and must stay one step of the path.
        String step = URLEncoder.encode(name, StandardCharsets.UTF_8).replace(".", "%2E");
        Path folder = Files.createDirectories(host.folders()).resolve(step.isEmpty() ? "%" : step);
        var ownerOnly = PosixFilePermissions.fromString("rwx------");
        Files.createDirectories(folder, PosixFilePermissions.asFileAttribute(ownerOnly));
        return Files.setPosixFilePermissions(folder, ownerOnly).toAbsolutePath();
    }

    /** What all services share. The settings are those with which wd started. */
    record Host(Path folders, ServerSettings settings, Executor workers) {
        Duration stopTimeout() {
            return Duration.ofSeconds(settings.thriftServerStopTimeoutValInSeconds());
        }

        /** How long a reload or a close waits for a service before it goes on. */
        Duration patience() {
            return Duration.ofSeconds(Ints.constrainToRange(settings.thriftServerStopTimeoutValInSeconds(), 1, 5));
        }
    }
}
