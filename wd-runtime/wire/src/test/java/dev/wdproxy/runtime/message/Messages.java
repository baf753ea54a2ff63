package dev.wdproxy.runtime.message;

import dev.wdproxy.runtime.wire.Bytes;
import dev.wdproxy.runtime.wire.Output;
import dev.wdproxy.runtime.wire.Scratch;
import dev.wdproxy.runtime.wire.SpillSpace;
import dev.wdproxy.spi.Caller;
import dev.wdproxy.spi.operation.Operations;
import java.nio.file.Path;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;
import org.apache.thrift.TSerializer;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Makes calls and replies. The spill threshold is the lowest allowed, so that many of them are on disk. */
final class Messages implements AfterEachCallback {
    private final SpillSpace space =
            new SpillSpace(Path.of(System.getProperty("java.io.tmpdir")), 1024, Long.MAX_VALUE);
    Scratch scratch = new Scratch(space);

    static byte[] encode(TBase<?, ?> struct) throws TException {
        return new TSerializer().serialize(struct);
    }

    Bytes bytes(byte[] array) throws TException {
        Output output = scratch.newOutput(0);
        output.write(array, 0, array.length);
        return output.finish();
    }

    ByteCall call(TBase<?, ?> arguments) throws TException {
        return ByteCall.of(arguments, new Exchange(new Session(Caller.INTERNAL), scratch));
    }

    ByteCall call(String method, byte[] arguments) throws TException {
        return ByteCall.of(
                Operations.named(method), bytes(arguments), new Exchange(new Session(Caller.INTERNAL), scratch));
    }

    ByteReply reply(String method, byte[] result) throws TException {
        return new ByteReply(Operations.named(method), bytes(result), null, scratch);
    }

    void free() {
        scratch.close();
        scratch = new Scratch(space);
    }

    @Override
    public void afterEach(ExtensionContext context) {
        free();
    }
}
