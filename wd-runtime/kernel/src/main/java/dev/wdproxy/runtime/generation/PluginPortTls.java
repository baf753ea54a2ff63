package dev.wdproxy.runtime.generation;

import static com.google.common.base.Preconditions.checkState;

import dev.wdproxy.spi.http.PortTls;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;

/** The TLS of plugins' own ports in one generation, by the key under which each port is configured. */
final class PluginPortTls {
    final Map<String, Optional<Supplier<SSLEngine>>> engines = new ConcurrentHashMap<>();
    Registry.@Nullable Owned<Function<String, Optional<Supplier<SSLEngine>>>> provider;

    void ask(String key) {
        engines.put(key, Optional.empty());
    }

    /** Runs after all plugins are configured, since the provider may come before a port's owner. False if it threw. */
    boolean complete(Registry registry) {
        var source = provider;
        if (source == null) {
            return true;
        }
        registry.configuration.setAsker(source.owner().name());
        return registry.run(new Registry.Hook(
                source.owner(),
                () -> engines.replaceAll((key, none) -> source.code().apply(key))));
    }

    Optional<Supplier<SSLEngine>> of(String key) {
        return engines.getOrDefault(key, Optional.empty());
    }

    /** If a reload turns TLS off, the open port keeps its newest source of engines. */
    PortTls following(String key, Generations generations) {
        ask(key);
        return new PortTls() {
            @Override
            public boolean isEnabled() {
                return of(key).isPresent();
            }

            @Override
            public SSLEngine newEngine() {
                checkState(isEnabled(), "the port of %s has no TLS", key);
                generations
                        .peek()
                        .flatMap(now -> now.tls(key))
                        .ifPresent(newer -> engines.put(key, Optional.of(newer)));
                return of(key).orElseThrow().get();
            }
        };
    }
}
