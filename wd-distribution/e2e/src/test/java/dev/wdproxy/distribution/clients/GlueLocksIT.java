package dev.wdproxy.distribution.clients;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wdproxy.distribution.harness.Clients;
import dev.wdproxy.distribution.harness.Installation;
import dev.wdproxy.distribution.harness.RunningWd;
import dev.wdproxy.distribution.harness.SqlSession;
import dev.wdproxy.distribution.harness.ThriftClient;
import dev.wdproxy.distribution.harness.WdConfig;
import dev.wdproxy.testkit.glue.FakeGlue;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.hadoop.hive.metastore.api.LockState;
import org.apache.hadoop.hive.metastore.api.ShowLocksRequest;
import org.apache.hadoop.hive.metastore.api.ShowLocksResponseElement;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Glue has no locks, so wd keeps them for the writers that count on a metastore's. */
@Tag("full")
class GlueLocksIT {
    @TempDir
    Path folder;

    @AutoClose
    private final FakeGlue glue = new FakeGlue();

    @AutoClose
    private RunningWd wd;

    @BeforeEach
    void start() throws Exception {
        glue.direct("CreateDatabase", "{'DatabaseInput': {'Name': 'db', 'LocationUri': 'local:///db'}}");
        String federation = "primary-meta-store: {name: lake, access-control-type: READ_AND_WRITE_AND_CREATE,"
                + " glue-config: " + glue.config() + "}";
        wd = Installation.unpack(folder.resolve("wd"))
                .serve(WdConfig.write(folder.resolve("conf"), "", federation), GlueClientsIT.JAVA_OPTIONS);
    }

    @Test
    void twoOverlappingCommitsOfTrinoBothSucceed() throws Exception {
        try (SqlSession trino = Clients.trinoIceberg(folder.resolve("trino"))) {
            trino.connect(wd.uri());
            trino.sql("CREATE TABLE db.t (id int)");
            List<LockState> during = new CopyOnWriteArrayList<>();
            // The first commit stays open until the second has asked for its lock.
            glue.next("UpdateTable", usual -> {
                for (int tries = 0; tries < 500 && locks().size() < 2; tries++) {
                    Thread.sleep(20);
                }
                during.addAll(locks());
                return usual.call();
            });

            trino.sql("INSERT INTO db.t VALUES 1 & INSERT INTO db.t VALUES 2");

            assertThat(during).containsExactlyInAnyOrder(LockState.ACQUIRED, LockState.WAITING);
            assertThat(trino.sql("SELECT id FROM db.t")).containsExactlyInAnyOrder("1", "2");
            assertThat(locks()).isEmpty();
        }
    }

    @Test
    void hudisLockExcludesOnATableThatIsNotInGlue() throws Exception {
        try (SqlSession hudi = Clients.hudiLock(folder.resolve("hudi"))) {
            hudi.connect(wd.uri());

            assertThat(hudi.sql("first lock db absent")).containsExactly("true");
            assertThat(hudi.sql("second lock db absent")).containsExactly("false");
            hudi.sql("second unlock");
            hudi.sql("first unlock");
            assertThat(hudi.sql("second lock db absent")).containsExactly("true");
        }
    }

    private List<LockState> locks() throws Exception {
        try (ThriftClient client = ThriftClient.connect(wd.port())) {
            return client.show_locks(new ShowLocksRequest()).getLocks().stream()
                    .map(ShowLocksResponseElement::getState)
                    .toList();
        }
    }
}
