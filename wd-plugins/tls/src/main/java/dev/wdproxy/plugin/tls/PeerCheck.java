package dev.wdproxy.plugin.tls;

import dev.wdproxy.spi.naming.Names;
import java.net.Socket;
import java.security.cert.CertPathBuilderException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.Optional;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedTrustManager;
import org.jspecify.annotations.Nullable;

/** Java's check of a peer's certificate, with refusals that say what is wrong with which certificate. */
final class PeerCheck extends X509ExtendedTrustManager {
    private final X509ExtendedTrustManager java;

    PeerCheck(X509ExtendedTrustManager java) {
        this.java = java;
    }

    /** Java skips the dates of a certificate that is itself in the truststore, and of a resumed session. */
    static void requireInDate(X509Certificate certificate) throws CertificateException {
        Optional<String> fault = Validity.fault(certificate);
        if (fault.isPresent()) {
            throw new Refusal(fault.get(), certificate, null);
        }
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType, @Nullable SSLEngine engine)
            throws CertificateException {
        requireInDate(chain[0]);
        try {
            java.checkClientTrusted(chain, authType, engine);
        } catch (CertificateException e) {
            throw untrusted(chain, e);
        }
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType, SSLEngine engine)
            throws CertificateException {
        requireInDate(chain[0]);
        try {
            java.checkServerTrusted(chain, authType, engine);
        } catch (CertificateException e) {
            // Java's check of the chain throws a subclass; that of the name, which comes second, does not.
            if (e.getClass() == CertificateException.class
                    && String.valueOf(e.getMessage()).contains(" name")) {
                throw new Refusal("is not for the host name " + engine.getPeerHost(), chain[0], e);
            }
            throw untrusted(chain, e);
        }
    }

    private static Refusal untrusted(X509Certificate[] chain, CertificateException e) {
        Throwable root = e;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        String why = root instanceof CertPathBuilderException
                ? "no chain leads from it to the truststore"
                : Names.quoted(String.valueOf(root.getMessage()));
        return new Refusal("is not trusted (" + why + ")", chain[0], e);
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
        return java.getAcceptedIssuers();
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType, Socket socket)
            throws CertificateException {
        throw notAnEngine();
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType) throws CertificateException {
        throw notAnEngine();
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType, Socket socket)
            throws CertificateException {
        throw notAnEngine();
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType) throws CertificateException {
        throw notAnEngine();
    }

    private static CertificateException notAnEngine() {
        return new CertificateException("wd checks certificates only for an SSLEngine");
    }

    /** Its message is fit for the log. */
    static final class Refusal extends CertificateException {
        Refusal(String reason, X509Certificate certificate, @Nullable Throwable cause) {
            super(
                    "its certificate " + reason + ": "
                            + Names.quoted(certificate.getSubjectX500Principal().getName()),
                    cause);
        }
    }
}
