package dev.wdproxy.support.call;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.Chain;
import dev.wdproxy.spi.ProxyException;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.connect.VersionChangedException;
import dev.wdproxy.spi.operation.HiveVersion;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.thrift.TException;
import org.junit.jupiter.api.Test;

class VersionRetryTest {
    @Test
    void retriesTwiceAndOnlyAfterAChangeOfVersion() throws TException {
        TException changed = new VersionChangedException(Stubs.METASTORE, HiveVersion.V2_3, HiveVersion.V3_1);
        TException other = new ProxyException("other");

        assertThat(afterFailures(2, changed)).isSameAs(Stubs.REPLY);
        assertThatThrownBy(() -> afterFailures(3, changed)).isSameAs(changed);
        assertThatThrownBy(() -> afterFailures(1, other)).isSameAs(other);
    }

    private static Reply afterFailures(int count, TException failure) throws TException {
        AtomicInteger attempts = new AtomicInteger();
        Chain server = Stubs.chain(() -> {
            if (attempts.incrementAndGet() <= count) {
                throw failure;
            }
            return Stubs.REPLY;
        });
        return VersionRetry.run(Stubs.of(Call.class, Map.of()), server, (call, chain) -> chain.proceed(call));
    }
}
