package dev.wdproxy.runtime.message;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wdproxy.runtime.wire.Bytes;
import dev.wdproxy.runtime.wire.Dialect;
import dev.wdproxy.runtime.wire.Scratch;
import dev.wdproxy.runtime.wire.SpillSpace;
import dev.wdproxy.runtime.wire.ThriftStream;
import dev.wdproxy.spi.Caller;
import dev.wdproxy.spi.operation.Operation;
import dev.wdproxy.spi.operation.Operations;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TMessage;
import org.apache.thrift.protocol.TMessageType;
import org.junit.jupiter.api.Test;

/** A fuzz target: a byte that picks the dialect, then a request. It must become a sound call, or a Thrift error. */
public class WireFuzzTest {
    private static final SpillSpace SPACE =
            new SpillSpace(Path.of(System.getProperty("java.io.tmpdir")), 1024, Long.MAX_VALUE);
    private static final int MAX_SIZE = 1 << 20;

    @Test
    void theSeedsAreCalls() throws Exception {
        List<byte[]> seeds = seeds();
        int decoded = 0;
        for (byte[] seed : seeds) {
            decoded += check(seed) ? 1 : 0;
        }
        assertThat(decoded).isGreaterThan(seeds.size() * 3 / 4);
    }

    @Test
    void aMessageTypeAbove127LeavesTheVersionWhole() throws Exception {
        TMessage header = new TMessage("get_all_databases", (byte) 0xfa, 1);
        try (Scratch scratch = new Scratch(SPACE)) {
            byte[] message = written((byte) 0xc9, header, Bytes.of(new byte[] {0}), scratch);

            assertThat(reading(message).readHeader()).isEqualTo(header);
        }
    }

    /** Jazzer calls this once, with the folder of its corpus. */
    public static void fuzzerInitialize(String[] arguments) throws Exception {
        for (byte[] seed : seeds()) {
            Files.write(Path.of(arguments[0], "seed-" + Arrays.hashCode(seed)), seed);
        }
    }

    public static void fuzzerTestOneInput(byte[] input) throws TException {
        if (input.length > 0) {
            check(input);
        }
    }

    /** Returns whether the input got as far as Hive's classes. */
    private static boolean check(byte[] input) throws TException {
        try (Scratch scratch = new Scratch(SPACE)) {
            ThriftStream stream = reading(input);
            TMessage header;
            Bytes body;
            try {
                header = stream.readHeader();
                body = stream.readBody(scratch, MAX_SIZE);
            } catch (TException refused) {
                return false;
            }
            Optional<Operation> operation = Operations.find(header.name);
            if (operation.isEmpty()) {
                return false;
            }
            ThriftStream again = reading(written(input[0], header, body, scratch));
            assertThat(again.readHeader()).isEqualTo(header);
            assertThat(again.readBody(scratch, MAX_SIZE).toArray()).isEqualTo(body.toArray());
            return checkCall(operation.get(), body, new Exchange(new Session(Caller.INTERNAL), scratch));
        } finally {
            assertThat(SPACE.used()).as("bytes left on disk").isZero();
        }
    }

    private static boolean checkCall(Operation operation, Bytes body, Exchange exchange) throws TException {
        ByteCall call;
        ByteCall renamed;
        try {
            call = ByteCall.of(operation, body, exchange);
            renamed = (ByteCall) call.renameDatabases(name -> "b_" + name);
        } catch (TException refused) {
            return false;
        }
        assertThat(ByteCall.of(operation, call.bytes(), exchange).targets())
                .as("the names that are forwarded are those that guards see")
                .isEqualTo(call.targets());
        assertThat(renamed.targets()).allMatch(target -> target.database().startsWith("b_"));
        try {
            call.arguments();
        } catch (TException invalid) {
            return false;
        }
        return renamed.arguments() != null;
    }

    private static List<byte[]> seeds() throws Exception {
        RandomStructs structs = new RandomStructs(5);
        List<byte[]> seeds = new ArrayList<>();
        for (Operation operation : Operations.all()) {
            if (operation.arguments().type().isPresent()) {
                try (Scratch scratch = new Scratch(SPACE)) {
                    Bytes body = Bytes.of(Messages.encode(structs.struct(operation.arguments())));
                    TMessage header = new TMessage(operation.name(), TMessageType.CALL, 1);
                    seeds.add(written((byte) seeds.size(), header, body, scratch));
                }
            }
        }
        return seeds;
    }

    private static Dialect dialect(byte choice) {
        return new Dialect((choice & 1) != 0, (choice & 2) != 0);
    }

    private static ThriftStream reading(byte[] input) {
        InputStream in = new ByteArrayInputStream(input, 1, input.length - 1);
        return new ThriftStream(in, OutputStream.nullOutputStream(), dialect(input[0]), 64);
    }

    private static byte[] written(byte choice, TMessage header, Bytes body, Scratch scratch) throws TException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(choice);
        new ThriftStream(InputStream.nullInputStream(), out, dialect(choice), 64).write(header, body, scratch);
        return out.toByteArray();
    }
}
