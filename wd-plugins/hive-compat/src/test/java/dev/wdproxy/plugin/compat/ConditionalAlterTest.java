package dev.wdproxy.plugin.compat;

import static dev.wdproxy.spi.operation.HiveVersion.V3_1;
import static dev.wdproxy.testkit.fake.ReceivedCallsAssert.assertThatCalls;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.wdproxy.spi.operation.HiveVersion;
import dev.wdproxy.testkit.Threads;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import org.apache.hadoop.hive.metastore.api.AlterTableRequest;
import org.apache.hadoop.hive.metastore.api.AlterTableResponse;
import org.apache.hadoop.hive.metastore.api.LockRequest;
import org.apache.hadoop.hive.metastore.api.LockType;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.NoSuchLockException;
import org.apache.hadoop.hive.metastore.api.ShowLocksRequest;
import org.apache.hadoop.hive.metastore.api.ShowLocksResponse;
import org.apache.hadoop.hive.metastore.api.ShowLocksResponseElement;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.hadoop.hive.metastore.api.UnlockRequest;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ConditionalAlterTest extends Fixture {
    private static final String CONFLICT = "The table has been modified. The parameter value for key 'pointer' is";

    private AlterTableRequest moving(String from, String to) throws TException {
        Table table = stored("plain");
        table.putToParameters("pointer", to);
        AlterTableRequest request = new AlterTableRequest("sales", "plain", table);
        request.setExpectedParameterKey("pointer");
        request.setExpectedParameterValue(from);
        return request;
    }

    private String pointer() throws TException {
        return stored("plain").getParameters().get("pointer");
    }

    private List<ShowLocksResponseElement> locks() throws TException {
        return direct.show_locks(new ShowLocksRequest()).getLocks();
    }

    @ParameterizedTest
    @EnumSource(HiveVersion.class)
    void theConditionHoldsOnEveryVersionAndOnlyHive3NeedsALock(HiveVersion version) throws Exception {
        start(version);

        client.alter_table_req(moving("0", "1"));
        assertThatThrownBy(() -> client.alter_table_req(moving("0", "2")))
                .isInstanceOf(MetaException.class)
                .hasMessageStartingWith(CONFLICT);

        assertThat(pointer()).isEqualTo("1");
        assertThat(locks()).isEmpty();
        assertThatCalls(fake).hasCalls("lock", version == V3_1 ? 2 : 0);
    }

    @Test
    void noConcurrentCommitIsLost() throws Exception {
        start(V3_1);
        List<Future<Object>> writers = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            Iface own = proxy.client();
            writers.add(Threads.start(() -> {
                for (int commits = 0; commits < 10; ) {
                    String seen = pointer();
                    try {
                        own.alter_table_req(moving(seen, String.valueOf(Integer.parseInt(seen) + 1)));
                        commits++;
                    } catch (MetaException e) {
                        assertThat(e.getMessage()).startsWith(CONFLICT);
                    }
                }
                return null;
            }));
        }
        for (Future<Object> writer : writers) {
            writer.get();
        }

        assertThat(pointer()).isEqualTo("40");
    }

    @Test
    void itWaitsForAWriterThatHoldsTheLockAndThenSeesItsCommit() throws Exception {
        start(V3_1);
        long held = direct.lock(lockOn("plain", LockType.EXCLUSIVE)).getLockid();
        AlterTableRequest late = moving("0", "late");
        Future<AlterTableResponse> waiting = Threads.start(() -> client.alter_table_req(late));
        Threads.await(() -> locks().size() == 2);

        direct.alter_table("sales", "plain", moving("0", "first").getTable());
        direct.unlock(new UnlockRequest(held));

        assertThatThrownBy(waiting::get).cause().hasMessageStartingWith(CONFLICT);
        assertThat(pointer()).isEqualTo("first");
    }

    @Test
    void withoutTheLockNothingIsChangedOrLeftWaiting() throws Exception {
        proxy.server("unguarded: true", "conditional-alter-lock-wait: 20ms");
        start(V3_1);
        direct.lock(lockOn("plain", LockType.EXCLUSIVE));

        assertThatThrownBy(() -> client.alter_table_req(moving("0", "1")))
                .hasMessageContaining("not granted within 20 ms");
        fake.on("lock").fail(new TApplicationException(TApplicationException.INTERNAL_ERROR, "no lock tables"));
        assertThatThrownBy(() -> client.alter_table_req(moving("0", "1")))
                .isInstanceOf(MetaException.class)
                .hasMessageContaining("locking failed and nothing was changed");

        assertThat(pointer()).isEqualTo("0");
        assertThat(locks()).hasSize(1);
    }

    @Test
    void theLockOutlastsAnAlterWhoseOutcomeIsUnknown() throws Exception {
        start(V3_1);
        fake.on("alter_table_with_environment_context").dropBefore();

        assertThatThrownBy(() -> client.alter_table_req(moving("0", "1")))
                .hasMessageContaining("the outcome is unknown");

        assertThatCalls(fake).hasCalls("alter_table_with_environment_context", 1);
        assertThat(locks()).hasSize(1);
    }

    @Test
    void aFailedUnlockDoesNotHideTheCommit() throws Exception {
        start(V3_1);
        fake.on("unlock").dropBefore();

        client.alter_table_req(moving("0", "1"));

        assertThat(pointer()).isEqualTo("1");
        assertThat(proxy.log()).anyMatch(line -> line.contains("could not be released"));
    }

    @Test
    void theLockIsReleasedOnceAnUnansweredAlterIsSeenApplied() throws Exception {
        start(V3_1);
        fake.on("alter_table_with_environment_context").dropAfter();

        assertThatThrownBy(() -> client.alter_table_req(moving("0", "1")))
                .hasMessageContaining("the outcome is unknown");

        assertThatCalls(fake).hasCalls("alter_table_with_environment_context", 1);
        assertThat(locks()).isEmpty();
    }

    @Test
    void aLockWhoseAnswerIsLostIsFoundAndAnUnlockIsRepeated() throws Exception {
        start(V3_1);
        fake.on("lock").dropAfter();
        fake.on("unlock").times(2).fail(new TApplicationException(TApplicationException.INTERNAL_ERROR, "busy"));

        client.alter_table_req(moving("0", "1"));

        assertThat(pointer()).isEqualTo("1");
        assertThat(locks()).isEmpty();
    }

    @Test
    void anAlterThatWasNeverSentHasAKnownOutcome() throws Exception {
        start(V3_1);
        fake.on("lock").dropBefore();

        assertThatThrownBy(() -> client.alter_table_req(moving("0", "1")))
                .hasMessageContaining("nothing was changed")
                .hasMessageNotContaining("unknown");
    }

    @Test
    void anAlterIsNotSentOnceItsLockIsGone() throws Exception {
        start(V3_1);
        fake.on("check_lock").fail(new NoSuchLockException("No such lock"));

        assertThatThrownBy(() -> client.alter_table_req(moving("0", "1"))).hasMessageContaining("nothing was changed");

        assertThat(pointer()).isEqualTo("0");
    }

    @ParameterizedTest
    @CsvSource({"wd: conditional alter 1, 11, true", "wd: conditional alter 1, 9, false", "Iceberg-1, 11, false"})
    void onlyWdsOwnOldLocksAreReleased(String agent, int minutes, boolean released) throws Exception {
        proxy.server("unguarded: true", "conditional-alter-lock-wait: 20ms");
        start(V3_1);
        LockRequest left = lockOn("plain", LockType.EXCLUSIVE);
        left.setAgentInfo(agent);
        long id = direct.lock(left).getLockid();
        fake.on("show_locks").answer(arguments -> {
            List<ShowLocksResponseElement> shown = locks();
            shown.forEach(lock -> lock.setLastheartbeat(lock.getLockid() == id ? 0 : minutes * 60_000L));
            return new ShowLocksResponse(shown);
        });

        Throwable refusal = catchThrowable(() -> client.alter_table_req(moving("0", "1")));

        assertThat(refusal == null).isEqualTo(released);
        assertThat(pointer()).isEqualTo(released ? "1" : "0");
        assertThat(locks()).hasSize(released ? 0 : 1);
    }
}
