package dev.wdproxy.runtime.client;

import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509ExtendedTrustManager;

/**
 * Trusts the very certificates that the files give to wd's HTTP ports, under any host name: they are seldom issued for
 * the loopback address. Any other certificate must pass Java's truststore and match the host name.
 */
final class ServerTrust extends X509ExtendedTrustManager {
    private static final int MAX_HANDSHAKE_STEPS = 100;

    private final Set<X509Certificate> pinned = ConcurrentHashMap.newKeySet();
    private volatile boolean isPinning = true;

    private ServerTrust() {}

    /** Makes a client's context. The engines are those that wd's ports would use. */
    static SSLContext context(List<SSLEngine> servers) throws IOException {
        try {
            ServerTrust trust = new ServerTrust();
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, new TrustManager[] {trust}, null);
            for (SSLEngine server : servers) {
                showCertificate(server, context.createSSLEngine());
            }
            trust.isPinning = false;
            return context;
        } catch (GeneralSecurityException e) {
            throw new IOException("Java cannot set up TLS", e);
        }
    }

    /** Begins a handshake in memory, since an engine has no other way to tell which certificate it shows. */
    private static void showCertificate(SSLEngine server, SSLEngine client) {
        client.setUseClientMode(true);
        server.setUseClientMode(false);
        ByteBuffer toServer = ByteBuffer.allocate(1 << 17);
        ByteBuffer toClient = ByteBuffer.allocate(1 << 17);
        try {
            client.beginHandshake();
            server.beginHandshake();
            for (int i = 0; i < MAX_HANDSHAKE_STEPS; i++) {
                step(client, toClient, toServer);
                step(server, toServer, toClient);
            }
        } catch (SSLException expected) {
            // The client stops at the certificate. If it never got that far, nothing is pinned.
        }
    }

    private static void step(SSLEngine engine, ByteBuffer received, ByteBuffer sent) throws SSLException {
        switch (engine.getHandshakeStatus()) {
            case NEED_WRAP -> engine.wrap(ByteBuffer.allocate(0), sent);
            case NEED_TASK -> engine.getDelegatedTask().run();
            default -> {
                engine.unwrap(
                        received.flip(), ByteBuffer.allocate(engine.getSession().getApplicationBufferSize()));
                received.compact();
            }
        }
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType, SSLEngine engine)
            throws CertificateException {
        if (isPinning) {
            pinned.add(chain[0]);
            throw new CertificateException("only the certificate was wanted");
        } else if (!pinned.contains(chain[0])) {
            javasOwn().checkServerTrusted(chain, authType, engine);
        }
    }

    private static X509ExtendedTrustManager javasOwn() throws CertificateException {
        try {
            TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            factory.init((KeyStore) null);
            return (X509ExtendedTrustManager) factory.getTrustManagers()[0];
        } catch (GeneralSecurityException e) {
            throw new CertificateException("Java's truststore cannot be read", e);
        }
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
        return new X509Certificate[0];
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType, Socket socket)
            throws CertificateException {
        throw unsupported();
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType) throws CertificateException {
        throw unsupported();
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType, SSLEngine engine)
            throws CertificateException {
        throw unsupported();
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType, Socket socket)
            throws CertificateException {
        throw unsupported();
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType) throws CertificateException {
        throw unsupported();
    }

    private static CertificateException unsupported() {
        return new CertificateException("this checks only servers, for an SSLEngine");
    }
}
