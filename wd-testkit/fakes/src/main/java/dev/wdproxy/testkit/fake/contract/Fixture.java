package dev.wdproxy.testkit.fake.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.spi.operation.HiveVersion;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TException;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** What each part of the contract works with. */
interface Fixture {
    short ALL = -1;

    String uri();

    HiveVersion version();

    Client client();

    /** The test's own database, which starts empty. */
    String db();

    default boolean since(HiveVersion first) {
        return version().isAtLeast(first);
    }

    default Table create(String name, String... partitionKeys) throws TException {
        client().create_table(Samples.table(db(), name, partitionKeys));
        return load(name);
    }

    default Table load(String name) throws TException {
        return client().get_table_req(new GetTableRequest(db(), name)).getTable();
    }

    default void fails(Class<? extends TException> type, ThrowingCallable call) {
        assertThatThrownBy(call).isInstanceOf(type);
    }

    default void failsWith(int applicationError, ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        TApplicationException.class,
                        e -> assertThat(e.getType()).isEqualTo(applicationError));
    }
}
