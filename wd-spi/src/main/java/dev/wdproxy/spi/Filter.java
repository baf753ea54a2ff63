package dev.wdproxy.spi;

import org.apache.thrift.TException;

/** A predicate that may throw as an interceptor does. It runs on the thread that passes it. */
@FunctionalInterface
public interface Filter<T> {
    boolean keeps(T value) throws TException;
}
