package dev.wdproxy.spi;

import org.apache.thrift.TException;

/** A function that may throw as an interceptor does. It runs on the thread that passes it, and never returns null. */
@FunctionalInterface
public interface Mapper<T, R> {
    R apply(T value) throws TException;
}
