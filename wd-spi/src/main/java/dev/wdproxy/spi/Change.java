package dev.wdproxy.spi;

import org.apache.thrift.TException;

/**
 * Changes a struct in place, and may throw as an interceptor does. Plugins implement it; it runs on the thread that
 * passes it. A throw comes out of the method that it was passed to.
 */
@FunctionalInterface
public interface Change<T> {
    void apply(T struct) throws TException;
}
