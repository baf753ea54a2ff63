package dev.wdproxy.spi;

import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/**
 * An error of wd's own, as opposed to a metastore's. The runtime or any interceptor may throw it. The client gets the
 * message, but not the cause: in a {@code MetaException} where the method declares one, and otherwise in an application
 * error that Hive's clients do not retry. Its connection stays usable.
 */
public class ProxyException extends TException {
    public ProxyException(String reason) {
        super(reason);
    }

    public ProxyException(String reason, @Nullable Throwable cause) {
        super(reason, cause);
    }
}
