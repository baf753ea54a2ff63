package dev.wdproxy.runtime.backend;

import dev.wdproxy.runtime.message.ByteCall;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.connect.Abilities;
import dev.wdproxy.spi.connect.Endpoint;
import dev.wdproxy.spi.metrics.RuntimeStatus;
import dev.wdproxy.spi.operation.HiveVersion;
import org.apache.thrift.TException;

/** The end of the chain for one endpoint of a metastore. */
public interface Backend extends Endpoint, AutoCloseable {
    /** Sends a call unchanged. Fails if the call assumes another kind of server than the one that it would reach. */
    Reply send(ByteCall call) throws TException;

    /**
     * The abilities of this endpoint's servers, cached if possible: a call may need them before it has a connection.
     */
    Abilities abilities(ByteCall call) throws TException;

    /** The abilities of a server that is reachable now. Unlike {@link #abilities}, this takes a connection. */
    Abilities askAbilities(ByteCall call) throws TException;

    default HiveVersion version(ByteCall call) throws TException {
        return abilities(call).version();
    }

    RuntimeStatus.Pool status();

    /** Applies this backend's pool limits in place of the previous generation's. Called once its generation starts. */
    void applyLimits();

    /** Does housekeeping, such as closing idle connections. Called several times a second, and must not block. */
    default void sweep() {}

    @Override
    void close();
}
