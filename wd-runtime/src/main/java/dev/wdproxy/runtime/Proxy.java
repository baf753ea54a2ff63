package dev.wdproxy.runtime;

import com.google.inject.Guice;
import com.google.inject.Injector;
import dev.wdproxy.runtime.chain.Ifaces;
import dev.wdproxy.runtime.config.Configuration;
import dev.wdproxy.runtime.config.ConfigurationException;
import dev.wdproxy.runtime.config.Sources;
import dev.wdproxy.runtime.listener.Listener;
import dev.wdproxy.runtime.message.ByteCall;
import dev.wdproxy.runtime.message.Exchange;
import dev.wdproxy.runtime.message.Failures;
import dev.wdproxy.runtime.message.Session;
import dev.wdproxy.runtime.plugin.Generation;
import dev.wdproxy.runtime.plugin.Generations;
import dev.wdproxy.runtime.plugin.Services;
import dev.wdproxy.runtime.wire.Scratch;
import dev.wdproxy.spi.Caller;
import dev.wdproxy.spi.Plugin;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.thrift.TException;

/**
 * A running wd: a chain of plugins in front of some metastores. Call it in process through {@link #client}, or open the
 * Thrift port with {@link #listen}. Safe on any thread.
 */
public final class Proxy implements AutoCloseable {
    private static final long PATROL_MILLIS = 50;

    private final Sources sources;
    private final List<Plugin> plugins;
    private final Services services;
    private final Generations generations;
    private final Listener listener;

    private Proxy(Sources sources, List<Plugin> plugins, Path home) {
        this.sources = sources;
        this.plugins = List.copyOf(plugins);
        Injector injector = Guice.createInjector(new RuntimeModule(new Configuration(sources), home));
        services = injector.getInstance(Services.class);
        generations = injector.getInstance(Generations.class);
        listener = injector.getInstance(Listener.class);
    }

    /**
     * Starts the chain, with no port open.
     *
     * @param home where {@code state} is, unless {@code state-dir} says otherwise
     * @throws ConfigurationException with every mistake that was found
     */
    public static Proxy start(Sources sources, List<Plugin> plugins, Path home) {
        Proxy proxy = new Proxy(sources, plugins, home);
        try {
            Future<?> unused = proxy.services
                    .timer()
                    .scheduleWithFixedDelay(
                            proxy.services.watchdog()::patrol, PATROL_MILLIS, PATROL_MILLIS, TimeUnit.MILLISECONDS);

            proxy.reload();
            return proxy;
        } catch (RuntimeException e) {
            proxy.close();
            throw e;
        }
    }

    /**
     * Validates a configuration, and contacts no metastore.
     *
     * @return the chain that it would make, a link a line
     * @throws ConfigurationException with every mistake that was found
     */
    public static List<String> check(Sources sources, List<Plugin> plugins, Path home) {
        try (Proxy proxy = new Proxy(sources, plugins, home);
                Generation generation = proxy.configure()) {
            return generation.pipeline().describe();
        }
    }

    private Generation configure() {
        return Generation.configure(new Configuration(sources), plugins, services);
    }

    /**
     * Reads the configuration again and swaps in a new chain. Calls in flight end on the old one.
     *
     * @throws ConfigurationException if it is mistaken; the old chain then stays
     */
    public synchronized void reload() {
        Generation next = configure();
        next.start();
        generations.install(next);
    }

    /** Opens the Thrift port, and returns its address. */
    public InetSocketAddress listen() {
        return listener.start();
    }

    /** The chain as Hive's interface, with no socket. Like a connection, it keeps a session: use it from one thread. */
    public ThriftHiveMetastore.Iface client(Caller caller) {
        Session session = new Session(caller);
        return Ifaces.of((operation, arguments) -> {
            try (Scratch scratch = new Scratch(services.spill())) {
                return generations
                        .run(ByteCall.of(arguments, new Exchange(session, scratch)))
                        .value();
            } catch (TException e) {
                throw Failures.forClient(operation, e);
            }
        });
    }

    /** How many bytes of calls in flight are on disk. */
    public long spilledBytes() {
        return services.spill().used();
    }

    /** Stops accepting, lets calls in flight finish, and closes the plugins and the pools. */
    @Override
    public synchronized void close() {
        listener.close();
        generations.close();
        services.timer().shutdownNow();
        services.workers().shutdownNow();
    }
}
