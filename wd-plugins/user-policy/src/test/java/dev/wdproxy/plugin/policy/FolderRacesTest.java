package dev.wdproxy.plugin.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wdproxy.spi.operation.HiveVersion;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.util.Arrays;
import java.util.concurrent.FutureTask;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.thrift.TException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A call that has passed the location check deletes the folder that was checked. */
@Timeout(60)
class FolderRacesTest extends Folders {
    private FakeMetastore main;

    @BeforeEach
    void start() throws TException {
        main = underPolicy(HiveVersion.V3_1, ALONE);
        as("mallory").create_table(external("play.t", WAREHOUSE + "/play.db/t"));
    }

    @Test
    void aTableIsNotPointedElsewhereWhileItIsTruncated() throws Exception {
        race(
                "truncate_table",
                client -> client.truncate_table("play", "t", null),
                "alter_table",
                client -> client.alter_table("play", "t", external("play.t", SALARIES)));
    }

    @Test
    void aDatabaseIsNotMadeAtTheWarehouseWhileOneOfItsNameIsDropped() throws Exception {
        main.direct().create_database(database("play2", ""));

        race(
                "drop_database",
                client -> client.drop_database("play2", true, false),
                "create_database",
                client -> client.create_database(database("play2", WAREHOUSE)));
    }

    private void race(String emptying, Step empty, String placing, Step place) throws Exception {
        main.on(emptying).freeze();
        FutureTask<?> first = inBackground(empty);
        while (!hasReceived(emptying)) {
            Thread.sleep(5);
        }
        FutureTask<?> second = inBackground(place);
        while (!second.isDone() && !someCallWaitsItsTurn()) {
            Thread.sleep(5);
        }

        as("mallory").create_table(external("play.unrelated", SALARIES));
        assertThat(hasReceived(placing)).isFalse();

        main.clearFaults();
        first.get();
        second.get();
        assertThat(hasReceived(placing)).isTrue();
    }

    private boolean hasReceived(String method) {
        return main.receivedCalls().stream().anyMatch(call -> call.method().equals(method));
    }

    private static boolean someCallWaitsItsTurn() {
        return Thread.getAllStackTraces().values().stream()
                .flatMap(Arrays::stream)
                .anyMatch(frame -> frame.getClassName().endsWith(".location.LocationLocks"));
    }

    private FutureTask<?> inBackground(Step step) {
        Iface mallory = as("mallory");
        FutureTask<?> task = new FutureTask<>(() -> {
            step.run(mallory);
            return null;
        });
        new Thread(task).start();
        return task;
    }

    private interface Step {
        void run(Iface client) throws TException;
    }
}
