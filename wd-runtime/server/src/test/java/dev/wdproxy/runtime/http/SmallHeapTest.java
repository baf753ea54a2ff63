package dev.wdproxy.runtime.http;

import static dev.wdproxy.runtime.http.RawHttp.ask;
import static dev.wdproxy.runtime.http.RawHttp.head;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wdproxy.runtime.server.ServerExtension;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Slow clients that make the server keep as much as they can, against default limits in a process with 256 MB. */
@Tag("full")
class SmallHeapTest {
    private static final String PORT = "HTTP port ";

    /** A request for the main port, and one for the management port, this many times: more than each port keeps. */
    private static final int CLIENTS_OF_EACH_KIND = 300;

    private static final List<String> UNFINISHED_REQUESTS = List.of(
            "GET / HTTP/1.1\r\n" + "a:b\r\n".repeat(13_000),
            head("POST /", "Transfer-Encoding: chunked") + "0\r\n" + "a:b\r\n".repeat(13_000),
            head("POST /Ā%41" + "a".repeat(65_000) + "?a", "Content-Length: 1"),
            head("POST /Ā%41" + "a".repeat(8_000) + "?a", "Content-Length: 1", "A".repeat(57_000) + ": a"));

    final List<RawHttp> clients = new ArrayList<>();

    /** Runs the server until its input is closed. */
    public static void main(String[] arguments) throws IOException {
        try (ServerExtension proxy = new ServerExtension().server("management.server.port: 0")) {
            proxy.primary("a", FakeMetastore.builder());
            proxy.httpAddresses().forEach(address -> System.out.println(PORT + address.getPort()));
            System.in.readAllBytes();
        }
    }

    @AfterEach
    void hangUp() throws IOException {
        for (RawHttp client : clients) {
            client.close();
        }
    }

    @Test
    void theLivenessProbeIsAnswered() throws Exception {
        Process server = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx256m",
                        "-XX:+ExitOnOutOfMemoryError",
                        "-cp",
                        System.getProperty("java.class.path"),
                        SmallHeapTest.class.getName())
                .redirectErrorStream(true)
                .start();
        try (Stream<String> output = server.inputReader().lines()) {
            List<InetSocketAddress> ports = output.filter(line -> line.startsWith(PORT))
                    .limit(2)
                    .map(line -> Integer.parseInt(line.substring(PORT.length())))
                    .map(port -> new InetSocketAddress(InetAddress.getLoopbackAddress(), port))
                    .toList();
            assertThat(ports).hasSize(2);
            for (String request : UNFINISHED_REQUESTS) {
                for (InetSocketAddress port : ports) {
                    flood(port, request);
                }
            }
        } finally {
            server.getOutputStream().close();
        }
        assertThat(server.waitFor()).isZero();
    }

    private void flood(InetSocketAddress port, String request) throws IOException {
        for (int i = 1; i <= CLIENTS_OF_EACH_KIND; i++) {
            RawHttp client = new RawHttp(port);
            clients.add(client);
            try {
                client.send(request);
            } catch (IOException refused) {
                client.close();
            }
            if (i % 10 == 0) {
                assertThat(ask(port, "GET /actuator/health/liveness").status()).isEqualTo(200);
            }
        }
    }
}
