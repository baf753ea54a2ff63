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
    /** Sends a call as it is, unless it was made for another kind of server than the one that it would reach. */
    Reply send(ByteCall call) throws TException;

    /** What its servers can do, which a call that has no connection yet may need. */
    Abilities abilities(ByteCall call) throws TException;

    /** What a server that answers now can do. */
    Abilities askAbilities(ByteCall call) throws TException;

    default HiveVersion version(ByteCall call) throws TException {
        return abilities(call).version();
    }

    RuntimeStatus.Pool status();

    /** Its generation has started, so its limits replace those of the one before. */
    void prevail();

    /** Housekeeping, several times a second. It does not block. */
    default void sweep() {}

    @Override
    void close();
}
