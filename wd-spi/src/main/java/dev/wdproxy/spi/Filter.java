package dev.wdproxy.spi;

import org.apache.thrift.TException;

/**
 * A predicate that may throw as an interceptor does. Plugins implement it; it runs on the thread that passes it. A
 * throw comes out of the method that it was passed to.
 */
@FunctionalInterface
public interface Filter<T> {
    boolean keeps(T value) throws TException;
}
