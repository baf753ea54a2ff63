package dev.wdproxy.runtime.message;

import dev.wdproxy.runtime.memory.MemoryBudgetException;
import dev.wdproxy.runtime.memory.OutOfMemory;
import dev.wdproxy.runtime.wire.Bytes;
import dev.wdproxy.runtime.wire.Scratch;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.Failure;
import dev.wdproxy.spi.MetastoreUnavailableException;
import dev.wdproxy.spi.ProxyException;
import dev.wdproxy.spi.operation.Operation;
import java.util.regex.Pattern;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TMessageType;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Converts failures for clients: a metastore's stays as it is, and wd's own gets a form that no Hive client retries.
 */
public final class Failures {
    private static final Logger LOG = LoggerFactory.getLogger(Failures.class);

    // Hive's retrying client retries, even writes, when a message mentions certain exception classes.
    private static final Pattern EXCEPTION_CLASS = Pattern.compile("(?<=\\w)Exception");

    private Failures() {}

    /** The failure to report for what a call has thrown. An {@link OutOfMemoryError} among its causes is rethrown. */
    public static TException of(Operation operation, Exception thrown, Exchange exchange) {
        OutOfMemory.rethrowFrom(thrown);
        if (!(thrown instanceof TException failure)) {
            LOG.error("wd broke down in {}", operation, thrown);
            return new ProxyException("it broke down; its log has the cause");
        }
        return failure instanceof MemoryBudgetException && exchange.hasWritten() ? outcomeUnknown(failure) : failure;
    }

    /** What a Thrift client would get, with a cause by which {@link Failure#of} can classify wd's own errors. */
    public static TException forIface(Operation operation, Exception thrown, Exchange exchange) {
        TException failure = of(operation, thrown, exchange);
        TException converted = forClient(operation, failure);
        if (!converted.equals(failure)) {
            converted.initCause(classified(failure, exchange));
        }
        return converted;
    }

    private static ProxyException classified(TException failure, Exchange exchange) {
        ProxyException own = failure instanceof ProxyException proxy
                ? proxy
                : new ProxyException(String.valueOf(failure.getMessage()), failure);
        Failure claimed = Failure.of(own);
        // An error speaks only for its own step: a plugin's fault, a refusal or an outage may follow a write.
        boolean isPluginFault = claimed == Failure.UNAVAILABLE && !(own instanceof MetastoreUnavailableException);
        boolean mayBeApplied = exchange.hasApplied() || (isPluginFault && exchange.hasWritten());
        return mayBeApplied && claimed != Failure.OUTCOME_UNKNOWN ? outcomeUnknown(own) : own;
    }

    private static ProxyException outcomeUnknown(TException failure) {
        return new ProxyException(failure.getMessage() + MetastoreUnavailableException.OUTCOME_UNKNOWN, failure);
    }

    /** The exception that a client of this method gets. */
    public static TException forClient(Operation operation, TException failure) {
        if (failure instanceof TApplicationException || operation.declares(failure.getClass())) {
            return failure;
        }
        String verb = failure instanceof CallRefusedException ? "wd refused " : "wd could not complete ";
        String text = EXCEPTION_CLASS
                .matcher(verb + operation + ": " + failure.getMessage())
                .replaceAll(" error");
        // If Hive versions number the exceptions differently, some clients would skip a MetaException and see no
        // reason.
        return operation.declares(MetaException.class) && operation.result().olderForm() == null
                ? new MetaException(text)
                : new TApplicationException(TApplicationException.INVALID_PROTOCOL, text);
    }

    public static Response encode(Operation operation, TException failure, Scratch scratch) throws TException {
        Bytes result = Results.encodeException(operation, failure, scratch);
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
