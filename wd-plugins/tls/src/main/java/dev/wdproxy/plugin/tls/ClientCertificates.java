package dev.wdproxy.plugin.tls;

import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.http.Authenticated;
import dev.wdproxy.spi.http.AuthenticationException;
import dev.wdproxy.spi.http.Authenticator;
import dev.wdproxy.spi.http.Credentials;
import java.io.IOException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.Optional;
import javax.net.ssl.SSLEngine;

/** The issuers of clients' certificates, and the rule for their names. The Thrift port and the HTTP ports share them. */
final class ClientCertificates {
    private final PluginContext context;
    private final Keys keys;
    private final Stores stores;
    private boolean hasAuthenticator;

    ClientCertificates(PluginContext context, Keys keys, Stores stores) {
        this.context = context;
        this.keys = keys;
        this.stores = stores;
    }

    /** Empty if {@code tls.client-truststore} is not set. */
    Optional<WatchedStore> truststore() {
        Optional<String> algorithm = HiveSsl.of(context.hiveSettings()).trustAlgorithm();
        return keys.clientTruststore()
                .map(store -> stores.watch(
                        StoreFile.ofTrust(store.path(), store.password(), store.type(), algorithm),
                        reason -> context.settings().reject("tls.client-truststore.path", reason)));
    }

    /** The same, for an HTTP port that asks for certificates. From now on they authenticate requests. */
    Optional<WatchedStore> acceptOverHttp() {
        Optional<WatchedStore> trust = truststore();
        if (trust.isPresent() && !hasAuthenticator) {
            hasAuthenticator = true;
            context.addAuthenticator(new Check(trust.get(), keys.clientName()));
        }
        return trust;
    }

    /** Checks the chain for each request, since a connection can outlast the certificate or its issuer's removal. */
    private record Check(WatchedStore trust, ClientName names) implements Authenticator {
        @Override
        public Optional<Authenticated> authenticate(Credentials credentials) throws AuthenticationException {
            X509Certificate[] chain = credentials.certificates().toArray(X509Certificate[]::new);
            if (chain.length == 0) {
                return Optional.empty();
            }
            try {
                PeerCheck check = (PeerCheck) trust.contents().trust().get(0);
                check.checkClientTrusted(chain, chain[0].getPublicKey().getAlgorithm(), (SSLEngine) null);
                String user = names.of(chain[0].getSubjectX500Principal());
                return Optional.of(new Authenticated(credentials.provenAs(user, ListenerLayer.PROOF)));
            } catch (CertificateException | IOException e) {
                throw AuthenticationException.unauthorized("the client is refused: " + e.getMessage());
            }
        }
    }
}
