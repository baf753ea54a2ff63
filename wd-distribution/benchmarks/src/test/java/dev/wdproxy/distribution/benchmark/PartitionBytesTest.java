package dev.wdproxy.distribution.benchmark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_partitions_result;
import org.apache.thrift.TException;
import org.apache.thrift.TSerializer;
import org.apache.thrift.transport.TIOStreamTransport;
import org.apache.thrift.transport.TTransportException;
import org.junit.jupiter.api.Test;

class PartitionBytesTest {
    private static final int COUNT = 12;

    @Test
    void theBytesAreThoseOfHivesEncoder() throws Exception {
        get_partitions_result result = new get_partitions_result();
        result.setSuccess(IntStream.range(0, COUNT)
                .mapToObj(index -> Catalog.partition("sales", PartitionBytes.table(COUNT), index))
                .toList());

        assertThat(reply("sales", COUNT)).isEqualTo(new TSerializer().serialize(result));
        check(reply("sales", COUNT));
    }

    @Test
    void aWrongReplyFailsTheCheck() throws Exception {
        byte[] damaged = reply("sales", COUNT);
        damaged[damaged.length - 10]++;

        assertThatThrownBy(() -> check(damaged)).hasMessage("Partition 11 of 12 is wrong");
        assertThatThrownBy(() -> check(reply("fed1_sales", COUNT))).hasMessage("Partition 0 of 12 is wrong");
        assertThatThrownBy(() -> check(reply("sales", COUNT - 1))).hasMessageContaining("not a list of 12");
        assertThatThrownBy(() -> check(Arrays.copyOf(reply("sales", COUNT), 5000)))
                .isInstanceOf(TTransportException.class);
    }

    private static byte[] reply(String database, int count) throws IOException, TException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        new PartitionBytes(database, count).write(out);
        return out.toByteArray();
    }

    private static void check(byte[] reply) throws TException {
        new PartitionBytes("sales", COUNT).check(new TIOStreamTransport(new ByteArrayInputStream(reply)));
    }
}
