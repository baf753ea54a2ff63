package dev.wdproxy.distribution.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Stopwatch;
import dev.wdproxy.distribution.harness.ThriftClient;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.time.Duration;
import org.apache.thrift.TException;
import org.junit.jupiter.api.Test;

class LinkTest {
    private static final Duration DELAY = Duration.ofMillis(20);

    @Test
    void connectingAndEachCallInTurnCostARoundTrip() throws Exception {
        try (FakeMetastore fake = FakeMetastore.builder().start();
                Link link = new Link(fake.port(), DELAY)) {
            Stopwatch clock = Stopwatch.createStarted();
            try (ThriftClient client = ThriftClient.connect(link.port())) {
                list(client);
                list(client);
            }

            assertThat(clock.elapsed()).isGreaterThanOrEqualTo(DELAY.multipliedBy(6));
            assertThat(link.takeExchanges()).isEqualTo(3);
            assertThat(link.takeExchanges()).isZero();
        }
    }

    private static void list(ThriftClient client) throws TException {
        assertThat(client.get_all_databases()).containsExactly("default");
    }
}
