package dev.wdproxy.spi;

import org.apache.thrift.TException;

/**
 * Changes a struct in place. Plugins implement it, and it runs on the thread that passes it. It may throw what an
 * {@link Interceptor} may; the exception propagates from the method that it was passed to.
 */
@FunctionalInterface
public interface Change<T> {
    void apply(T struct) throws TException;
}
