package dev.wdproxy.testkit.fake;

import static dev.wdproxy.testkit.fake.ReceivedCallsAssert.assertThatCalls;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_database_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_databases_args;
import org.junit.jupiter.api.Test;

class ReceivedCallsAssertTest {
    private final ReceivedCallsAssert calls = assertThatCalls(List.of(
            new ReceivedCall("get_database", new get_database_args("sales"), "alice", Map.of(), 1),
            new ReceivedCall("get_databases", new get_databases_args("100%"), "alice", Map.of(), 1)));

    @Test
    void passOnWhatArrived() {
        calls.hasMethods("get_database", "get_databases")
                .hasCall("get_database")
                .hasCalls("get_databases", 1)
                .hasNoCall("drop_database")
                .areAllFrom("alice")
                .hasCall(
                        get_database_args.class,
                        args -> assertThat(args.getName()).isEqualTo("sales"));
        assertThatCalls(List.of()).areNone();
    }

    @Test
    void failuresSayWhatArrived() {
        List<Runnable> wrong = List.of(
                calls::areNone,
                () -> calls.hasMethods("get_databases", "get_database"),
                () -> calls.hasCall("lock"),
                () -> calls.hasCalls("get_database", 2),
                () -> calls.hasNoCall("get_database"),
                () -> calls.areAllFrom("bob"),
                () -> calls.hasCall(
                        get_database_args.class,
                        args -> assertThat(args.getName()).isEqualTo("hr")));
        for (Runnable assertion : wrong) {
            assertThatThrownBy(assertion::run)
                    .isInstanceOf(AssertionError.class)
                    .hasMessageContainingAll("get_database(name:sales) as alice", "get_databases(pattern:100%)");
        }
        assertThatThrownBy(() -> assertThatCalls(List.of()).areAllFrom("alice")).hasMessageEndingWith("nothing");
    }

    @Test
    void aMisspeltMethodCannotPass() {
        assertThatThrownBy(() -> calls.hasNoCall("drop_databse")).isInstanceOf(IllegalArgumentException.class);
    }
}
