package dev.wdproxy.spi;

import dev.wdproxy.spi.operation.Operation;
import java.util.Optional;

/**
 * A client's message that wd rejected before it became a {@link Call}, so that no interceptor saw it. The runtime
 * creates it, and it is immutable.
 *
 * @param operation empty if the message names a method that no version of Hive has
 */
public record Rejection(Caller caller, Optional<Operation> operation, Reason reason, FrontDoor frontDoor) {
    /** A rejection at the Thrift port. */
    public Rejection(Caller caller, Optional<Operation> operation, Reason reason) {
        this(caller, operation, reason, FrontDoor.THRIFT);
    }

    /** Why the message was rejected. */
    public enum Reason {
        /** A transport layer of the port, such as TLS or SASL, refused the client. */
        UNAUTHENTICATED,
        /** No version of Hive has the method. */
        UNKNOWN_METHOD,
        /** The arguments cannot be parsed, or do not belong to the method. */
        MALFORMED,
        /** The message is larger than {@code clients.max-request-size}. */
        TOO_LARGE,
        /** The message had to be spilled to disk, and that failed. */
        NO_ROOM
    }
}
