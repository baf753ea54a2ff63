package dev.wdproxy.plugin.tls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.testkit.TestCertificate;
import dev.wdproxy.testkit.Threads;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.Test;

class HttpsTest extends Fixture {
    private static final String SECOND_PORT = "management.server.port: 0";

    private HttpsURLConnection https(int index, String path) throws Exception {
        int port = proxy.httpAddresses().get(index).getPort();
        HttpsURLConnection request = (HttpsURLConnection)
                URI.create("https://127.0.0.1:" + port + path).toURL().openConnection(Proxy.NO_PROXY);
        request.setSSLSocketFactory(ca.trustedBy(null).getSocketFactory());
        request.setRequestProperty("Connection", "close");
        request.setReadTimeout(30_000);
        request.setConnectTimeout(30_000);
        return request;
    }

    private Object shownOn(int index) throws Exception {
        HttpsURLConnection request = https(index, "/actuator/health");
        request.connect();
        Object shown = request.getServerCertificates()[0];
        assertThat(request.getResponseCode()).isEqualTo(200);
        return shown;
    }

    @Test
    void theHttpPortStaysPlainUntilARestartWithItsOwnSwitch() throws Exception {
        assertThat(proxy.server(LISTENER).http("/actuator/health").statusCode()).isEqualTo(200);

        proxy.server(LISTENER, "server.ssl.enabled: true").reload();

        assertOneComplaint("server.ssl.enabled: the change needs a restart");
        assertThat(proxy.http("/actuator/health").statusCode()).isEqualTo(200);
    }

    @Test
    void bothPortsUseHivesKeystoreAndFollowItsChanges() throws Exception {
        proxy.server(LISTENER, "server.ssl.enabled: true", SECOND_PORT);
        Socket stalled = proxy.closeLater(new Socket(
                InetAddress.getLoopbackAddress(), proxy.httpAddresses().get(0).getPort()));
        stalled.getOutputStream().write(new byte[] {22, 3, 3, 1, 0, 1});
        assertThat(List.of(shownOn(0), shownOn(1))).containsOnly(own.certificate());
        assertThatThrownBy(() -> proxy.http("/actuator/health")).isInstanceOf(IOException.class);
        TestCertificate renewed = ca.issue("CN=wd", "127.0.0.1");

        renewed.writeKeyStore(file("wd.jks"));
        awaitLog("Reloaded the keystore", 1);
        assertThat(List.of(shownOn(0), shownOn(1))).containsOnly(renewed.certificate());

        proxy.server(LISTENER, SECOND_PORT).reload();
        awaitLog("management.server.ssl.enabled: the change needs a restart", 1);
        assertThat(shownOn(0)).isEqualTo(renewed.certificate());
    }

    @Test
    void theManagementPortCanHaveSpringsKeysToItself() throws Exception {
        own.writeKeyStore(file("web.p12"));
        proxy.server(SECOND_PORT, """
                management.server.ssl:
                  key-store: file:${DIR}/web.p12
                  key-store-password: ${PASSWORD}
                  key-store-type: PKCS12
                  key-store-provider: SUN
                  key-alias: key
                  enabled-protocols: TLSv1.2
                  ciphers: TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256
                """);

        HttpsURLConnection request = https(1, "/actuator/health");
        request.connect();

        assertThat(request.getCipherSuite()).isEqualTo("TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256");
        assertThat(request.getResponseCode()).isEqualTo(200);
        assertThat(proxy.http("/actuator/health").statusCode()).isEqualTo(200);
    }

    @Test
    void clientsThatGiveUpLeaveNoThreadBehind() throws Exception {
        int port = proxy.server(LISTENER, "server.ssl.enabled: true")
                .httpAddresses()
                .get(0)
                .getPort();
        try (Socket half = new Socket(InetAddress.getLoopbackAddress(), port)) {
            half.getOutputStream().write(new byte[] {22, 3, 3, 1, 0, 1});
        }
        try (SSLSocket silent =
                (SSLSocket) ca.trustedBy(null).getSocketFactory().createSocket("127.0.0.1", port)) {
            silent.startHandshake();
        }
        SSLContext distrusting = TestCertificate.authority("CN=other").trustedBy(null);
        try (SSLSocket socket = (SSLSocket) distrusting.getSocketFactory().createSocket("127.0.0.1", port)) {
            assertThatThrownBy(socket::startHandshake).isInstanceOf(SSLException.class);
        }

        assertThat(shownOn(0)).isEqualTo(own.certificate());
        Threads.await(() -> Thread.getAllStackTraces().values().stream()
                .flatMap(Arrays::stream)
                .noneMatch(frame -> frame.getClassName().startsWith("org.eclipse.jetty.io.ssl.")));
    }

    @Test
    void theManagementPortCanStayPlain() throws Exception {
        proxy.server(
                LISTENER,
                "server.ssl.enabled: true",
                SECOND_PORT,
                "management.server.ssl: {enabled: false, bundle: x}");
        URI plain =
                URI.create("http://127.0.0.1:" + proxy.httpAddresses().get(1).getPort() + "/actuator/health");

        assertThat(plain.toURL().openConnection(Proxy.NO_PROXY).getInputStream())
                .hasContent("{\"status\":\"UP\"}");
        assertThat(shownOn(0)).isEqualTo(own.certificate());
    }
}
