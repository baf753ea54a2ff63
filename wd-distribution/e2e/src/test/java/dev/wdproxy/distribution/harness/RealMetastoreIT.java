package dev.wdproxy.distribution.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.metastore.api.DataOperationType;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.LockComponent;
import org.apache.hadoop.hive.metastore.api.LockLevel;
import org.apache.hadoop.hive.metastore.api.LockRequest;
import org.apache.hadoop.hive.metastore.api.LockState;
import org.apache.hadoop.hive.metastore.api.LockType;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@EnabledOnOs(OS.LINUX)
class RealMetastoreIT {
    @ParameterizedTest
    @EnumSource
    void servesDatabasesAndLocksOnLoopbackOnly(HiveRelease release, @TempDir Path folder) throws Exception {
        try (RealMetastore metastore = RealMetastore.start(release, folder);
                ThriftClient client = ThriftClient.connect(metastore.port())) {
            assertThat(Processes.listeners(Processes.tree(metastore.process())))
                    .containsExactly(new InetSocketAddress(InetAddress.getLoopbackAddress(), metastore.port()));

            client.create_database(new Database("sales", null, null, Map.of()));
            assertThat(client.get_all_databases()).containsExactly("default", "sales");

            LockComponent sales = new LockComponent(LockType.EXCLUSIVE, LockLevel.DB, "sales");
            sales.setOperationType(DataOperationType.NO_TXN);
            LockRequest request = new LockRequest(List.of(sales), "alice", "localhost");
            assertThat(client.lock(request).getState()).isEqualTo(LockState.ACQUIRED);
            assertThat(client.lock(request).getState()).isEqualTo(LockState.WAITING);
        }
    }
}
