package dev.wdproxy.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wdproxy.distribution.harness.Installation;
import dev.wdproxy.distribution.harness.Loopback;
import dev.wdproxy.distribution.harness.RunningWd;
import dev.wdproxy.distribution.harness.ThriftClient;
import dev.wdproxy.distribution.harness.WdConfig;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.io.IOException;
import java.net.ConnectException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DrainIT {
    @Test
    void sigtermRefusesNewClientsAndLetsACallInFlightFinish(@TempDir Path folder) throws Exception {
        try (FakeMetastore fake = FakeMetastore.builder()
                        .database("sales", db -> db.table("orders"))
                        .start();
                RunningWd wd =
                        Installation.unpack(folder).serve(WdConfig.write(folder, "", """
                        primary-meta-store:
                          name: primary
                          remote-meta-store-uris: %s
                        """.formatted(fake.uri())));
                ThriftClient client = ThriftClient.connect(wd.port())) {
            fake.on("get_all_tables").freeze();
            client.send_get_all_tables("sales");
            while (fake.receivedCalls().stream().noneMatch(call -> call.method().equals("get_all_tables"))) {
                Thread.sleep(10);
            }

            wd.process().handle().destroy();
            while (accepts(wd.port())) {
                Thread.sleep(10);
            }
            // Gives a wd that does not wait the time to show it.
            Thread.sleep(500);
            assertThat(wd.process().handle().isAlive()).isTrue();
            assertThat(wd.process().log()).doesNotContain("Stopped");
            fake.clearFaults();

            assertThat(client.recv_get_all_tables()).containsExactly("orders");
            assertThat(wd.process().awaitExit()).isIn(0, 143);
            assertThat(wd.process().log()).contains("Stopped").doesNotContain("ERROR");
        }
    }

    private static boolean accepts(int port) throws IOException {
        try {
            Loopback.connect(port).close();
            return true;
        } catch (ConnectException refused) {
            return false;
        }
    }
}
