package dev.wdproxy.runtime.chain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.runtime.KernelExtension;
import dev.wdproxy.spi.Interceptor;
import dev.wdproxy.spi.RawStruct;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.spi.operation.Operations;
import dev.wdproxy.testkit.Plugins;
import dev.wdproxy.testkit.fake.FakeMetastore;
import dev.wdproxy.testkit.fake.ReceivedCall;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.PartitionsRequest;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RawStructTest {
    @RegisterExtension
    final KernelExtension proxy = new KernelExtension();

    private final FakeMetastore fake = proxy.primary(
            "a",
            FakeMetastore.builder()
                    .database(
                            "sales",
                            db -> db.table(
                                    "t",
                                    t -> t.partitionKey("p", "string")
                                            .partition("x")
                                            .partition("y"))));

    private Iface through(Interceptor interceptor) throws TException {
        return proxy.plugins(Plugins.at(Stage.CONNECT, "raw", interceptor)).client();
    }

    @Test
    void argumentsAndAResultMoveBetweenOperations() throws Exception {
        Iface client = through((call, chain) -> {
            RawStruct request = call.raw().struct(1).orElseThrow();
            RawStruct flat = request.blank()
                    .with(2, TType.STRING, request, 3)
                    .with(1, TType.STRING, request, 2)
                    .with(3, TType.I16, out -> out.writeI16((short) -1));
            RawStruct result = chain.proceed(call.withArguments(Operations.named("get_partitions"), flat))
                    .raw();
            return call.replyWith(result.blank().with(0, result.blank().with(1, TType.LIST, result, 0)));
        });

        assertThat(client.get_partitions_req(new PartitionsRequest("sales", "t"))
                        .getPartitions())
                .hasSize(2)
                .isEqualTo(fake.direct().get_partitions("sales", "t", (short) -1));
        assertThat(fake.receivedCalls()).extracting(ReceivedCall::method).containsExactly("get_partitions");
    }

    @Test
    void oneIdCanHaveTwoTypesAndSettingAgainReplaces() throws Exception {
        Iface client = through((call, chain) -> {
            RawStruct database = call.raw()
                    .blank()
                    .with(1, TType.STRING, out -> out.writeString("old"))
                    .with(1, TType.I32, out -> out.writeI32(7))
                    .with(1, TType.STRING, out -> out.writeString("new"));
            int number = database.read(1, TType.I32, TProtocol::readI32).orElseThrow();
            return call.replyWith(database.blank().with(0, database.with(9, TType.I32, out -> out.writeI32(number))));
        });

        assertThat(client.get_database("sales"))
                .extracting(Database::getName, Database::getCreateTime)
                .containsExactly("new", 7);
    }

    @Test
    void aWriterThatWritesTwoValuesFailsItsCall() throws Exception {
        Iface client = through((call, chain) ->
                chain.proceed(call.withArguments(call.operation(), call.raw().with(1, TType.STRING, out -> {
                    out.writeString("sales");
                    out.writeString("more");
                }))));

        assertThatThrownBy(() -> client.get_database("sales")).hasMessageContaining("plugin 'raw' failed");
        assertThat(fake.receivedCalls()).isEmpty();
    }
}
