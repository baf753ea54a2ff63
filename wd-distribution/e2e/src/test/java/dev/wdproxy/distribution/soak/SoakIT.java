package dev.wdproxy.distribution.soak;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wdproxy.distribution.harness.ThriftClient;
import dev.wdproxy.spi.operation.HiveVersion;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class SoakIT {
    @Test
    @EnabledOnOs(OS.LINUX)
    void aShortSoakFindsNothing(@TempDir Path folder) throws Exception {
        Soak soak = new Soak();
        soak.seconds = 4;

        assertThat(soak.run(folder)).isEmpty();
    }

    @Test
    void theAuditNoticesAWrongUserARepeatedWriteAndALostOne() throws Exception {
        Ledger ledger = new Ledger();
        try (Backend backend = new Backend("main", "", HiveVersion.V4_1, ledger);
                ThriftClient client = ThriftClient.connect(backend.fake.port())) {
            Partition partition = new Partition(List.of("main-bob-1"), "sales", "writes", 0, 0, null, Map.of());
            backend.fake.on("add_partition").answer(arguments -> partition);
            client.set_ugi("bob", List.of());
            client.get_table_req(new GetTableRequest("sales", "alice"));
            client.add_partition(partition);
            client.add_partition(partition);
            backend.confirm("main-bob-1");

            backend.auditCalls();
            backend.auditWrites();
        }

        assertThat(ledger.violations())
                .containsExactly(
                        "user of a read on main: expected alice, found bob",
                        "write main-bob-1 arrived twice",
                        "write main-bob-1 was confirmed and is missing");
    }
}
