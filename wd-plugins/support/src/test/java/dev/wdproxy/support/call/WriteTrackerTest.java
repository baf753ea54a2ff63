package dev.wdproxy.support.call;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.Chain;
import dev.wdproxy.spi.MetastoreUnavailableException;
import dev.wdproxy.spi.Target;
import dev.wdproxy.spi.operation.Operations;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.hive.metastore.api.AlreadyExistsException;
import org.apache.thrift.TException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WriteTrackerTest {
    private static final Call READ = call("get_table_req", "a", "t");
    private static final Call WRITE = call("alter_table", "a", "t");

    private final AtomicLong now = new AtomicLong();
    private final WriteTracker writes = new WriteTracker(now::get);

    @ParameterizedTest
    @CsvSource({
        "a, t, get_table_req, a, t, true",
        "a, t, get_table_req, a, u, false",
        "a, t, get_all_tables, a, , true",
        "a, t, get_all_tables, b, , false",
        "a, t, get_all_databases, , , true",
        "a, , get_table_req, a, t, true",
        "a, , get_table_req, b, t, false",
        ", , get_table_req, b, t, true"
    })
    void aWriteChangesOnlyTheReadsThatCouldShowIt(
            String writtenDatabase, String writtenTable, String method, String database, String table, boolean changes)
            throws TException {
        Call read = call(method, database, table);
        long before = writes.version(read).orElseThrow();
        Chain server = Stubs.chain(() -> {
            assertThat(writes.version(read).isEmpty()).isEqualTo(changes);
            return Stubs.REPLY;
        });

        writes.proceed(call("alter_table", writtenDatabase, writtenTable), server, Duration.ZERO);

        assertThat(writes.version(read).orElseThrow() > before).isEqualTo(changes);
    }

    @Test
    void aWriteIsPendingForTheLagAndTenMinutesMoreIfItsOutcomeIsUnknown() {
        assertPendingAfter(new AlreadyExistsException(), 30);
        assertPendingAfter(new MetastoreUnavailableException(Stubs.METASTORE, "not sent", null), 30);
        assertPendingAfter(new MetastoreUnavailableException(Stubs.METASTORE, "timeout", null, true), 630);
        assertPendingAfter(new IllegalStateException(), 630);
    }

    @Test
    void invalidatingChangesTheVersion() {
        Call other = call("get_table_req", "a", "u");

        writes.invalidate(READ.targets().get(0));
        assertThat(writes.version(READ)).hasValue(1);
        assertThat(writes.version(other)).hasValue(0);
        writes.invalidateAll();
        assertThat(writes.version(other)).hasValue(1);
    }

    private void assertPendingAfter(Exception failure, int seconds) {
        Chain server = Stubs.chain(() -> {
            throw failure;
        });
        assertThatThrownBy(() -> writes.proceed(WRITE, server, Duration.ofSeconds(30)))
                .isSameAs(failure);

        now.addAndGet(Duration.ofSeconds(seconds).toNanos() - 1);
        assertThat(writes.version(READ)).isEmpty();
        now.incrementAndGet();
        assertThat(writes.version(READ)).isPresent();
    }

    private static Call call(String method, String database, String table) {
        List<Target> targets = database == null ? List.of() : List.of(new Target("hive", database, table, true));
        return Stubs.of(
                Call.class,
                Map.of("operation", Operations.named(method), "targets", targets, "writesUnnamed", targets.isEmpty()));
    }
}
