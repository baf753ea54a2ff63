package dev.wdproxy.runtime.service;

import static java.util.Objects.requireNonNull;

import dev.wdproxy.runtime.backend.ContextLoader;
import dev.wdproxy.runtime.config.Port;
import dev.wdproxy.runtime.memory.OutOfMemory;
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
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One instance of a plugin's service, and that instance's view of wd. */
final class RunningService implements ServiceContext<Object> {
    private static final Logger LOG = LoggerFactory.getLogger(RunningService.class);

    final String name;
    final Map<String, Object> keysAtStart;
    volatile ServiceRegistration registration;
    private final Path folders;
    private final Optional<String> bindAddress;
    private volatile @Nullable Service service;

    RunningService(ServiceRegistration registration, Path folders, Optional<String> bindAddress) {
        this.registration = registration;
        this.folders = folders;
        this.bindAddress = bindAddress;
        name = registration.owner().name();
        keysAtStart = registration.restartKeys();
    }

    Service service() {
        return requireNonNull(service, "the factory returned no service");
    }

    /** Returns the failure, if there was one. The service is closed then. */
    Optional<Throwable> start() {
        Optional<Throwable> failure = run("start", () -> {
            service = registration.factory().apply(this);
            service().start();
        });
        if (failure.isPresent() && service != null) {
            close();
        }
        return failure;
    }

    boolean isReady() {
        ContextLoader scope = new ContextLoader(registration.owner().loader());
        try (scope) {
            return service().isReady();
        } catch (RuntimeException | LinkageError e) {
            LOG.warn("The service of plugin '{}' cannot tell whether it is ready: {}", name, e.toString());
            return false;
        }
    }

    void close() {
        run("close", () -> service().close());
    }

    /** Runs the plugin's code with its class loader. A failure is logged and returned. */
    Optional<Throwable> run(String verb, Task task) {
        ContextLoader scope = new ContextLoader(registration.owner().loader());
        try (scope) {
            task.run();
            return Optional.empty();
        } catch (Exception | Error e) {
            OutOfMemory.rethrowFrom(e);
            LOG.error("The service of plugin '{}' failed to {}", name, verb, e);
            return Optional.of(e);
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
        return new Port(port).on(bindAddress);
    }

    @Override
    public Path dataFolder() throws IOException {
        // A plugin's name may be any text, and must stay one step of the path.
        Path folder = Files.createDirectories(folders)
                .resolve(URLEncoder.encode(name, StandardCharsets.UTF_8).replace(".", "%2E"));
        var ownerOnly = PosixFilePermissions.fromString("rwx------");
        Files.createDirectories(folder, PosixFilePermissions.asFileAttribute(ownerOnly));
        return Files.setPosixFilePermissions(folder, ownerOnly).toAbsolutePath();
    }
}
