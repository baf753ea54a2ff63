package dev.wdproxy.runtime.message;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import dev.wdproxy.runtime.wire.Bytes;
import dev.wdproxy.runtime.wire.Dialect;
import dev.wdproxy.runtime.wire.ThriftStream;
import dev.wdproxy.spi.operation.Operation;
import dev.wdproxy.spi.operation.Operations;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TMessage;
import org.apache.thrift.protocol.TMessageType;
import org.apache.thrift.protocol.TType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class MalformedBytesTest {
    private static final List<String> METHODS = List.of(
            "create_table_req",
            "add_partitions_pspec",
            "commit_txn",
            "lock",
            "set_aggr_stats_for",
            "drop_partitions_req");
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    @RegisterExtension
    final Messages messages = new Messages();

    static Stream<Dialect> dialects() {
        return Stream.of(
                new Dialect(false, false), new Dialect(true, false), new Dialect(false, true), new Dialect(true, true));
    }

    @ParameterizedTest
    @MethodSource("dialects")
    void aWholeMessageArrivesAsItWasAndATruncatedOneIsAnError(Dialect dialect) throws Exception {
        Random random = new Random(2);
        RandomStructs structs = new RandomStructs(2);
        for (String method : METHODS) {
            Operation operation = Operations.named(method);
            TBase<?, ?> arguments = structs.struct(operation.arguments());
            byte[] message = message(dialect, method, Messages.encode(arguments));

            assertThat((Object) Structs.decode(read(dialect, message), operation.arguments()))
                    .isEqualTo(arguments);
            for (int i = 0; i < 60; i++) {
                byte[] truncated = Arrays.copyOf(message, random.nextInt(message.length));
                assertThatThrownBy(() -> read(dialect, truncated)).isInstanceOf(TException.class);
                messages.free();
            }
        }
    }

    @ParameterizedTest
    @MethodSource("dialects")
    void damagedBytesGiveACallOrAnErrorAndNoLargeAllocation(Dialect dialect) throws Exception {
        Random random = new Random(3);
        RandomStructs structs = new RandomStructs(3);
        int errors = 0;
        for (String method : METHODS) {
            byte[] whole = message(
                    dialect,
                    method,
                    Messages.encode(structs.struct(Operations.named(method).arguments())));
            assertThat(survives(dialect, method, whole)).isTrue();
            for (int i = 0; i < 300; i++) {
                byte[] damaged = whole.clone();
                for (int changes = 1 + random.nextInt(4); changes > 0; changes--) {
                    // Near the start, most bytes are structure rather than text.
                    int at = random.nextInt(random.nextBoolean() ? Math.min(120, whole.length) : whole.length);
                    damaged[at] = (byte) (random.nextBoolean() ? 0x3f : random.nextInt());
                }
                long before = THREADS.getCurrentThreadAllocatedBytes();
                errors += survives(dialect, method, damaged) ? 0 : 1;
                assertThat(THREADS.getCurrentThreadAllocatedBytes() - before).isLessThan(16 << 20);
                messages.free();
            }
        }
        assertThat(errors).isGreaterThan(300);
    }

    private boolean survives(Dialect dialect, String method, byte[] message) {
        try {
            return messages.call(method, read(dialect, message).toArray())
                            .renameDatabases(name -> "b_" + name)
                            .arguments()
                    != null;
        } catch (TException expected) {
            return false;
        }
    }

    @Test
    void nestingIsBounded() throws Exception {
        Struct nested = new Struct();
        for (int i = 0; i < 100; i++) {
            nested = new Struct().struct(9, nested);
        }
        byte[] message = message(new Dialect(false, false), "lock", nested.bytes());

        assertThatThrownBy(() -> read(new Dialect(false, false), message)).hasMessageContaining("more than 64 levels");
    }

    @Test
    void aHugeListOfNothingIsNotWalked() throws Exception {
        byte[] body = {TType.LIST, 0, 9, TType.VOID, 0x30, 0, 0, 0, 0};
        byte[] message = message(new Dialect(false, false), "lock", body);

        assertThatThrownBy(() -> read(new Dialect(false, false), message)).hasMessage("1 is not one of Thrift's types");
    }

    private byte[] message(Dialect dialect, String method, byte[] body) throws TException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        new ThriftStream(InputStream.nullInputStream(), out, dialect, 64)
                .write(new TMessage(method, TMessageType.CALL, 1), Bytes.of(body), messages.scratch);
        return out.toByteArray();
    }

    private Bytes read(Dialect dialect, byte[] message) throws TException {
        ThriftStream stream =
                new ThriftStream(new ByteArrayInputStream(message), OutputStream.nullOutputStream(), dialect, 64);
        stream.readHeader();
        return stream.readBody(messages.scratch, 1 << 30);
    }
}
