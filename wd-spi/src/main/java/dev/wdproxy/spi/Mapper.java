package dev.wdproxy.spi;

import org.apache.thrift.TException;

/**
 * A function that may throw what an {@link Interceptor} may. Plugins implement it, and it runs on the thread that
 * passes it. It must not return null. An exception propagates from the method that it was passed to.
 */
@FunctionalInterface
public interface Mapper<T, R> {
    R apply(T value) throws TException;
}
