package dev.wdproxy.runtime.message;

import dev.wdproxy.runtime.wire.Bytes;
import dev.wdproxy.runtime.wire.Scratch;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.operation.Operation;
import java.util.regex.Pattern;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TMessageType;

/** How a failure reaches a client: a metastore's as it is, and wd's own in a form that no Hive client resends on. */
public final class Failures {
    // Hive's retrying client resends, writes included, when a message mentions certain exception classes.
    private static final Pattern EXCEPTION_CLASS = Pattern.compile("(?<=\\w)Exception");

    private Failures() {}

    /** The exception that a client of this method gets. */
    public static TException forClient(Operation operation, TException failure) {
        if (failure instanceof TApplicationException || operation.declares(failure.getClass())) {
            return failure;
        }
        String verb = failure instanceof CallRefusedException ? "wd refused " : "wd could not complete ";
        String text = EXCEPTION_CLASS
                .matcher(verb + operation + ": " + failure.getMessage())
                .replaceAll(" error");
        // Where versions disagree on the slots, some clients would skip a MetaException, and see no reason at all.
        return operation.declares(MetaException.class) && operation.result().olderForm() == null
                ? new MetaException(text)
                : new TApplicationException(TApplicationException.INVALID_PROTOCOL, text);
    }

    public static Response encode(Operation operation, TException failure, Scratch scratch) throws TException {
        Bytes result = Results.carrying(operation, failure, scratch);
        if (result != null) {
            return new Response(TMessageType.REPLY, result);
        }
        TException converted = forClient(operation, failure);
        return converted instanceof TApplicationException application
                ? encode(application, scratch)
                : encode(operation, converted, scratch);
    }

    public static Response encode(TApplicationException failure, Scratch scratch) throws TException {
        return new Response(TMessageType.EXCEPTION, Structs.encode(failure, scratch));
    }

    /** A message for a client: one of {@link TMessageType}, and its body. */
    public record Response(byte type, Bytes body) {}
}
