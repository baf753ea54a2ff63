package dev.wdproxy.distribution.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.distribution.harness.RunningWd;
import dev.wdproxy.distribution.harness.ThriftClient;
import java.util.List;
import org.apache.hadoop.hive.metastore.api.CheckLockRequest;
import org.apache.hadoop.hive.metastore.api.DataOperationType;
import org.apache.hadoop.hive.metastore.api.LockComponent;
import org.apache.hadoop.hive.metastore.api.LockLevel;
import org.apache.hadoop.hive.metastore.api.LockRequest;
import org.apache.hadoop.hive.metastore.api.LockResponse;
import org.apache.hadoop.hive.metastore.api.LockState;
import org.apache.hadoop.hive.metastore.api.LockType;
import org.apache.hadoop.hive.metastore.api.NoSuchLockException;
import org.apache.hadoop.hive.metastore.api.UnlockRequest;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Locks for writing exclude on the table's owner, whichever way their holders come. */
class LocksIT {
    @ParameterizedTest
    @MethodSource(ClientSuite.PREFIXED)
    void aLockTakenThroughOneReplicaIsReleasedThroughAnother(Route route) throws Exception {
        Estate estate = Estate.shared();
        String ownName = estate.createDatabase(route.owner());
        try (RunningWd replica = estate.startWd(route.primary(), Estate.WRITABLE);
                ThriftClient first =
                        ThriftClient.connect(estate.wd(route.primary()).port());
                ThriftClient second = ThriftClient.connect(replica.port());
                ThriftClient direct = estate.direct(route.owner())) {
            LockResponse held = first.lock(exclusive(route.name(ownName)));
            LockResponse rival = direct.lock(exclusive(ownName));
            assertThat(held.getState()).isEqualTo(LockState.ACQUIRED);
            assertThat(rival.getState()).isEqualTo(LockState.WAITING);
            assertThat(state(second, held)).isEqualTo(LockState.ACQUIRED);

            second.unlock(new UnlockRequest(held.getLockid()));

            assertThat(state(direct, rival)).isEqualTo(LockState.ACQUIRED);
            assertThatThrownBy(() -> state(first, held)).isInstanceOf(NoSuchLockException.class);
            direct.unlock(new UnlockRequest(rival.getLockid()));
        }
    }

    static LockRequest exclusive(String database) {
        LockComponent table = new LockComponent(LockType.EXCLUSIVE, LockLevel.TABLE, database);
        table.setTablename("t");
        table.setOperationType(DataOperationType.NO_TXN);
        return new LockRequest(List.of(table), "alice", "localhost");
    }

    private static LockState state(ThriftClient client, LockResponse lock) throws Exception {
        return client.check_lock(new CheckLockRequest(lock.getLockid())).getState();
    }
}
