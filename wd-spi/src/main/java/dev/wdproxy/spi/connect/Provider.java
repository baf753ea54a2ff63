package dev.wdproxy.spi.connect;

import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.operation.HiveVersion;
import dev.wdproxy.spi.operation.Operation;
import java.time.Duration;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/**
 * Answers the calls for an endpoint that is not a Thrift server, such as AWS Glue. Plugins implement it.
 *
 * <p>Many threads call it, but at most the metastore's {@code max-connections} at once, counted across reloads. It is
 * also called by commands that run no start hooks, such as {@code wd check --connect}.
 *
 * <p>It must serve {@code get_database}, which the status poller calls. It must either enforce an
 * {@link AlterCondition} or refuse the call. It never receives a partition expression.
 */
public interface Provider {
    /** Describes what the provider is and where, for error messages. It must not contain a secret. */
    String address();

    /**
     * The Hive version whose methods it accepts. The {@code hive-compat} plugin translates calls from other versions.
     */
    HiveVersion version();

    /**
     * True if it implements a method, which need not exist in its {@link #version}. The runtime refuses all other
     * methods, and names the method in the error.
     */
    boolean serves(Operation operation);

    /**
     * Runs one call.
     *
     * @param arguments Hive's generated struct, such as {@code get_table_req_args}
     * @param timeout how long the runtime waits for the result. Start no further work after it has passed
     * @return what the method of {@code Iface} would return, or null for a void method
     * @throws TException what a metastore would throw, or a {@link dev.wdproxy.spi.MetastoreUnavailableException}
     */
    @Nullable
    Object answer(Operation operation, TBase<?, ?> arguments, Duration timeout) throws TException;

    /**
     * Runs one call; this is the method that the runtime calls. Override it to {@link Call#reserve reserve} memory
     * while you build a large result.
     *
     * @param call may already have ended if the result takes longer than the timeout
     */
    default @Nullable Object answer(Call call, TBase<?, ?> arguments, Duration timeout) throws TException {
        return answer(call.operation(), arguments, timeout);
    }
}
