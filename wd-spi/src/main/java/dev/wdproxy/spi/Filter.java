package dev.wdproxy.spi;

import org.apache.thrift.TException;

/**
 * A predicate that may throw what an {@link Interceptor} may. Plugins implement it, and it runs on the thread that
 * passes it. An exception propagates from the method that it was passed to.
 */
@FunctionalInterface
public interface Filter<T> {
    boolean keeps(T value) throws TException;
}
