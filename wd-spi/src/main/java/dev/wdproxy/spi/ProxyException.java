package dev.wdproxy.spi;

import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/**
 * An error that comes from wd, not from a metastore. The runtime or any interceptor may throw it.
 *
 * <p>The client gets the message, but not the cause. It arrives as a {@code MetaException} if the method declares one,
 * and otherwise as a Thrift application error that Hive's clients do not retry. The client's connection stays usable.
 */
public class ProxyException extends TException {
    public ProxyException(String reason) {
        super(reason);
    }

    public ProxyException(String reason, @Nullable Throwable cause) {
        super(reason, cause);
    }
}
