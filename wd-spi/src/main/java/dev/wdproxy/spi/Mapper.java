package dev.wdproxy.spi;

import org.apache.thrift.TException;

/**
 * A function that may throw as an interceptor does. Plugins implement it; it runs on the thread that passes it, and
 * never returns null. A throw comes out of the method that it was passed to.
 */
@FunctionalInterface
public interface Mapper<T, R> {
    R apply(T value) throws TException;
}
