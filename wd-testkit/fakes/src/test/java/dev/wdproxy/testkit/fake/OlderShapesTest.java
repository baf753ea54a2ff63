package dev.wdproxy.testkit.fake;

import static dev.wdproxy.spi.operation.HiveVersion.V2_3;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.testkit.fake.contract.Client;
import java.io.ByteArrayInputStream;
import java.util.List;
import org.apache.hadoop.hive.metastore.api.AddDynamicPartitions;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.NotificationEventRequest;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.add_dynamic_partitions_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_all_tables_result;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_partition_names_args;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TField;
import org.apache.thrift.protocol.TJSONProtocol;
import org.apache.thrift.protocol.TList;
import org.apache.thrift.protocol.TMessage;
import org.apache.thrift.protocol.TMessageType;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TType;
import org.apache.thrift.transport.TIOStreamTransport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Hive 2.3's own layouts, written and read without generated classes. */
class OlderShapesTest {
    private final FakeMetastore fake = FakeMetastore.builder()
            .version(V2_3)
            .database("d", db -> db.table("t"))
            .start();

    @AfterEach
    void stop() {
        fake.close();
    }

    @Test
    void readsDynamicPartitions() throws TException {
        send("add_dynamic_partitions", """
                {"1":{"rec":{"1":{"i64":7},"2":{"str":"d"},"3":{"str":"t"},"4":{"lst":["str",1,"day=a"]}}}}""");
        assertThat(fake.receivedCalls()
                        .get(0)
                        .arguments(add_dynamic_partitions_args.class)
                        .getRqst())
                .isEqualTo(new AddDynamicPartitions(7, 0, "d", "t", List.of("day=a")));
    }

    @Test
    void readsInsertEvents() throws TException {
        send("fire_listener_event", """
                {"1":{"rec":{"1":{"tf":1},"2":{"rec":{"1":{"rec":{"1":{"lst":["str",1,"part-0"]}}}}},\
                "3":{"str":"d"},"4":{"str":"t"}}}}""");
        assertThat(fake.direct()
                        .get_next_notification(new NotificationEventRequest(0))
                        .getEvents())
                .last()
                .satisfies(event -> assertThat(event.getMessage()).contains("\"files\":[\"part-0\"]"));
    }

    @Test
    void putsMetaExceptionInTheFirstSlotOfPartitionNames() throws TException {
        fake.on("get_partition_names").fail(new MetaException("scripted"));
        try (Client client = Client.to(fake.uri())) {
            assertThatThrownBy(() -> client.get_partition_names("d", "t", (short) -1))
                    .isEqualTo(new NoSuchObjectException("scripted"));
        }
    }

    @Test
    void indexCallsCanBeScripted() throws TException {
        fake.on("get_index_names").answer(args -> List.of());
        try (Client client = Client.to(fake.uri())) {
            get_all_tables_result names = new get_all_tables_result();
            names.read(client.call("get_index_names", new get_partition_names_args("d", "t", (short) -1)));
            assertThat(names.getSuccess()).isEmpty();
        }
    }

    /** Sends arguments given in Thrift's JSON, and waits for the reply to begin. */
    private void send(String method, String json) throws TException {
        try (Client client = Client.to(fake.uri())) {
            TProtocol out = client.getOutputProtocol();
            out.writeMessageBegin(new TMessage(method, TMessageType.CALL, 1));
            copy(
                    new TJSONProtocol(new TIOStreamTransport(new ByteArrayInputStream(json.getBytes(UTF_8)))),
                    out,
                    TType.STRUCT);
            out.getTransport().flush();
            assertThat(client.getInputProtocol().readMessageBegin().type).isEqualTo(TMessageType.REPLY);
        }
    }

    private static void copy(TProtocol in, TProtocol out, byte type) throws TException {
        switch (type) {
            case TType.BOOL -> out.writeBool(in.readBool());
            case TType.I64 -> out.writeI64(in.readI64());
            case TType.STRING -> out.writeString(in.readString());
            case TType.LIST -> {
                TList list = in.readListBegin();
                out.writeListBegin(list);
                for (int i = 0; i < list.size; i++) {
                    copy(in, out, list.elemType);
                }
                in.readListEnd();
            }
            default -> {
                in.readStructBegin();
                for (TField field = in.readFieldBegin(); field.type != TType.STOP; field = in.readFieldBegin()) {
                    out.writeFieldBegin(field);
                    copy(in, out, field.type);
                    in.readFieldEnd();
                }
                in.readStructEnd();
                out.writeFieldStop();
            }
        }
    }
}
