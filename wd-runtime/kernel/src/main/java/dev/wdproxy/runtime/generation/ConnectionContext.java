package dev.wdproxy.runtime.generation;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import dev.wdproxy.runtime.chain.Link;
import dev.wdproxy.runtime.config.HiveProperties;
import dev.wdproxy.runtime.config.MetastoreEntry;
import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.config.HiveSettings;
import dev.wdproxy.spi.connect.ClientLayer;
import dev.wdproxy.spi.connect.Dialer;
import dev.wdproxy.spi.connect.Endpoint;
import dev.wdproxy.spi.connect.Level;
import dev.wdproxy.spi.connect.MetastoreLayer;
import dev.wdproxy.spi.connect.MetastoreUris;
import dev.wdproxy.spi.connect.Provider;
import dev.wdproxy.spi.http.Access;
import dev.wdproxy.spi.http.Authentication;
import dev.wdproxy.spi.http.Authenticator;
import dev.wdproxy.spi.http.HttpPort;
import dev.wdproxy.spi.http.PortTls;
import dev.wdproxy.spi.http.Route;
import dev.wdproxy.spi.http.WebPort;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.SSLEngine;

/** The part of {@link Context} that concerns connections: to metastores, and on wd's own ports. */
interface ConnectionContext extends PluginContext {
    Link.Owner owner();

    Registry registry();

    /** The registry, for a change that is allowed only while plugins are being configured. */
    default Registry registering() {
        checkState(registry().pipeline == null, "this can be done only within Plugin.configure");
        return registry();
    }

    @Override
    default String servers(Metastore metastore) {
        MetastoreEntry entry = (MetastoreEntry) metastore;
        Stream<String> addresses =
                entry.uris().stream().flatMap(uris -> uris.addresses().stream()).map(Object::toString);
        Map<String, String> places = registry().places.getOrDefault(metastore, Map.of());
        Stream<String> keys = entry.section().declaredKeys().stream()
                .filter(key -> registry().reachedThrough.contains(List.of(metastore, key.owner())))
                .filter(key -> !places.containsKey(key.owner()))
                .map(key -> key.key() + "=" + entry.section().values().get(key.key()));
        return Stream.concat(Stream.concat(addresses, places.values().stream()), keys)
                .sorted()
                .collect(Collectors.joining(","));
    }

    @Override
    default void leadsTo(Metastore metastore, String place) {
        registering()
                .places
                .computeIfAbsent(metastore, unused -> new HashMap<>())
                .put(owner().name(), requireNonNull(place));
    }

    @Override
    default void reachAsWd(Metastore metastore) {
        registering().reachedAsWd.add(metastore);
    }

    @Override
    default void dialWith(Metastore metastore, Dialer dialer) {
        registering().reachedThrough.add(List.of(metastore, owner().name()));
        if (registering().transports.dialers.put(metastore, dialer) != null) {
            settings(metastore)
                    .reject("name", "two plugins would open its connections; '" + owner().name() + "' is one");
        }
    }

    @Override
    default void addLayer(Metastore metastore, Level level, MetastoreLayer layer) {
        if (!registering().transports.add(owner(), metastore, level, layer)) {
            settings(metastore)
                    .reject(
                            "name",
                            "its connections cannot have the layer of '" + owner().name()
                                    + "' beside another plugin's");
        }
        requireUnframed(level, ((MetastoreEntry) metastore).hive(), hiveSettings(metastore));
    }

    @Override
    default void addLayer(Level level, String terms, ClientLayer layer) {
        checkArgument(!terms.isBlank(), "a layer must state its terms");
        registering()
                .transports
                .add(owner(), level, terms, layer)
                .ifPresent(other -> registry()
                        .configuration
                        .problems()
                        .add("the Thrift port cannot speak both " + other + " and " + terms));
        requireUnframed(level, registry().hive.properties(), hiveSettings());
    }

    private void requireUnframed(Level level, HiveProperties hive, HiveSettings settings) {
        if (level == Level.CARRIER && hive.framed()) {
            settings.reject(
                    "thrift.framed.transport.enabled",
                    "must be false where '" + owner().name() + "' carries the calls");
        }
    }

    @Override
    default Endpoint addEndpoint(Metastore metastore, String name, MetastoreUris uris) {
        return registering().addBackend((MetastoreEntry) metastore, name, uris);
    }

    @Override
    default void provide(Metastore metastore, String name, Provider provider) {
        registering().provide((MetastoreEntry) metastore, name, requireNonNull(provider));
        if (name.equals(Endpoint.MAIN)) {
            registry().reachedThrough.add(List.of(metastore, owner().name()));
        }
    }

    @Override
    default Optional<Endpoint> providedEndpoint(Metastore metastore, String name) {
        return registering().takeProvided(metastore, name).map(Endpoint.class::cast);
    }

    @Override
    default void serve(String path, Route.Access access, Route route) {
        RegisteredRoute other = registering().routes.put(path, new RegisteredRoute(owner(), access, route));
        if (other != null) {
            registry()
                    .configuration
                    .problems()
                    .add("plugins '" + other.owner().name() + "' and '" + owner().name() + "' both serve " + path);
        }
    }

    @Override
    default HttpPort httpPort() {
        return handlersOn(HttpHandlers.MAIN_PORT);
    }

    @Override
    default HttpPort httpPort(String key, int number) {
        registering().http.addPort(key, number, registry().configuration);
        registry().portTls.ask(key);
        return handlersOn(key);
    }

    private HttpPort handlersOn(String port) {
        return (prefix, access, handler) -> {
            registering().http.entries.add(new HttpHandlers.Entry(owner(), port, prefix, access, handler));
            if (access == Access.USER) {
                registry().authenticators.neededBy(owner().name());
            }
        };
    }

    @Override
    default void secure(WebPort port, Supplier<SSLEngine> engines) {
        if (registering().https.put(port, new Registry.Owned<>(owner(), engines)) != null) {
            settings().reject(port.key() + ".port", "two plugins would give it TLS; '" + owner().name() + "' is one");
        }
    }

    @Override
    default void provideTls(Function<String, Optional<Supplier<SSLEngine>>> engines) {
        checkState(registering().portTls.provider == null, "another plugin already gives TLS to plugins' ports");
        registry().portTls.provider = new Registry.Owned<>(owner(), engines);
    }

    @Override
    default PortTls tls(String key) {
        return registering().portTls.following(key, registry().generations);
    }

    @Override
    default void addAuthenticator(Authenticator authenticator) {
        registering().authenticators.add(owner(), authenticator);
    }

    @Override
    default Authentication authentication() {
        registering().authenticators.neededBy(owner().name());
        return new CurrentAuthentication(registry().generations);
    }
}
