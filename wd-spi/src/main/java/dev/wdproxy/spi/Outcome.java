package dev.wdproxy.spi;

import org.apache.thrift.TApplicationException;
import org.apache.thrift.TBase;

/** How a call ended. */
public enum Outcome {
    /** The call returned a result. */
    ANSWERED,
    /**
     * The call threw one of the metastore's own exceptions, such as "no such table". That is a normal answer, not a
     * fault.
     */
    DECLARED_EXCEPTION,
    /** A rule refused the call. */
    REFUSED,
    /** A metastore, a plugin or wd itself failed. */
    FAILED;

    /** The outcome of a call that threw this exception. */
    public static Outcome of(Throwable thrown) {
        if (thrown instanceof CallRefusedException) {
            return REFUSED;
        }
        // Clients probe for methods and fall back, so the lack of one is an ordinary answer.
        boolean lacksMethod =
                thrown instanceof TApplicationException e && e.getType() == TApplicationException.UNKNOWN_METHOD;
        return thrown instanceof TBase || lacksMethod ? DECLARED_EXCEPTION : FAILED;
    }
}
