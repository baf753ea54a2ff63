package dev.wdproxy.spi;

import org.apache.thrift.TException;

/** Changes a struct in place, and may throw as an interceptor does. Plugins implement it; it runs on the thread that passes it. */
@FunctionalInterface
public interface Change<T> {
    void apply(T struct) throws TException;
}
