package dev.wdproxy.spi;

import org.apache.thrift.TApplicationException;
import org.apache.thrift.TBase;

/** How a call ended. */
public enum Outcome {
    ANSWERED,
    /** With one of the metastore's own exceptions, such as "no such table". That is an answer too, and no fault. */
    DECLARED_EXCEPTION,
    /** A rule forbade it. */
    REFUSED,
    /** A metastore, a plugin or wd broke down. */
    FAILED;

    /** The outcome of a call that threw this. */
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
