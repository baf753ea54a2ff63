package dev.wdproxy.plugin.tls;

import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.config.Default;
import dev.wdproxy.spi.config.Restricts;
import dev.wdproxy.spi.config.Secret;
import dev.wdproxy.spi.http.WebPort;
import dev.wdproxy.spi.naming.Names;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.net.ssl.SSLEngine;

/** Spring's keys for TLS on an HTTP port. As in Spring, any of them turns it on, unless {@code enabled} is false. */
public record SpringSsl(
        @Default("true") boolean enabled,
        Optional<String> keyStore,
        Optional<Secret> keyStorePassword,
        Optional<String> keyStoreType,
        Optional<String> keyStoreProvider,
        Optional<String> keyAlias,
        Optional<Secret> keyPassword,
        @Restricts List<String> enabledProtocols,
        @Restricts List<String> ciphers,
        @Default("TLS") String protocol,

        @Restricts(unless = {"none", "want"}) @Default("none")
        ClientAuth clientAuth) {

    /** Whether the port asks clients for a certificate. */
    public enum ClientAuth {
        NONE,
        WANT,
        NEED
    }

    /** The management port and plugins' ports follow the main one, unless they have keys of their own. */
    static void securePorts(PluginContext context, Stores stores, ClientCertificates clients) {
        Optional<Supplier<SSLEngine>> main = read(context, WebPort.MAIN.key(), Optional.empty(), stores, clients);
        main.ifPresent(engines -> context.secure(WebPort.MAIN, engines));
        read(context, WebPort.MANAGEMENT.key(), main, stores, clients)
                .ifPresent(engines -> context.secure(WebPort.MANAGEMENT, engines));
        context.provideTls(port -> read(context, port, main, stores, clients));
    }

    private static Optional<Supplier<SSLEngine>> read(
            PluginContext context,
            String port,
            Optional<Supplier<SSLEngine>> inherited,
            Stores stores,
            ClientCertificates clients) {
        String key = port + ".ssl";
        Optional<SpringSsl> own = context.config(key, SpringSsl.class);
        if (own.map(SpringSsl::enabled).orElse(true)) {
            context.settings().restricts(key);
        }
        return own.isEmpty()
                ? inherited
                : own.filter(SpringSsl::enabled).map(ssl -> ssl.engines(context, key, stores, clients));
    }

    private Supplier<SSLEngine> engines(PluginContext context, String key, Stores stores, ClientCertificates clients) {
        BiConsumer<String, String> reject = (name, reason) -> context.settings().reject(key + "." + name, reason);
        Optional<WatchedStore> trust = clientAuth == ClientAuth.NONE ? Optional.empty() : clients.acceptOverHttp();
        if (clientAuth != ClientAuth.NONE && trust.isEmpty()) {
            reject.accept("client-auth", "needs tls.client-truststore, which says whose certificates count");
        }
        if (!protocol.equalsIgnoreCase("TLS")) {
            reject.accept("protocol", "must be TLS; choose versions with enabled-protocols");
        }
        HiveSsl hive = HiveSsl.of(context.hiveSettings());
        List<String> allowed = hive.protocols();
        if (!allowed.containsAll(enabledProtocols)) {
            reject.accept("enabled-protocols", "may name only " + String.join(" and ", allowed));
        }
        for (String cipher : ciphers) {
            if (!Contexts.knownCiphers().contains(cipher)) {
                reject.accept("ciphers", "Java offers none called " + Names.quoted(cipher));
            }
        }
        Contexts contexts = new Contexts(
                keys(hive, stores, reject), trust, enabledProtocols.isEmpty() ? allowed : enabledProtocols);
        return () -> {
            try {
                SSLEngine engine = contexts.server();
                if (!ciphers.isEmpty()) {
                    engine.setEnabledCipherSuites(ciphers.toArray(String[]::new));
                }
                if (clientAuth == ClientAuth.NEED) {
                    engine.setNeedClientAuth(true);
                } else if (clientAuth == ClientAuth.WANT) {
                    engine.setWantClientAuth(true);
                }
                return engine;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        };
    }

    private Optional<WatchedStore> keys(HiveSsl hive, Stores stores, BiConsumer<String, String> reject) {
        if (keyStore.isEmpty()) {
            if (!hive.namesKeyStore()) {
                reject.accept("key-store", "is required, unless hive.metastore.keystore.path is set");
            } else if (Stream.of(keyStorePassword, keyStoreType, keyStoreProvider, keyAlias, keyPassword)
                    .anyMatch(Optional::isPresent)) {
                reject.accept("key-store", "is required beside the other key-* keys");
            }
            return hive.keyStore(stores);
        }
        if (keyStore.get().startsWith("classpath:")) {
            reject.accept("key-store", "must be a file, not on the class path");
        } else if (keyStorePassword.isEmpty()) {
            reject.accept("key-store-password", "is required beside key-store");
        }
        return Optional.of(stores.watch(
                new StoreFile(
                        keyStore.map(location -> Path.of(location.replaceFirst("^file:(//)?", ""))),
                        keyStorePassword,
                        keyStoreType,
                        keyStoreProvider,
                        hive.keyAlgorithm(),
                        Optional.of(new StoreFile.Key(keyAlias, keyPassword.or(() -> keyStorePassword)))),
                reason -> reject.accept("key-store", reason)));
    }
}
