package dev.wdproxy.plugin.views;

import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.Interceptor;
import dev.wdproxy.spi.Message;
import dev.wdproxy.spi.operation.Kind;
import dev.wdproxy.spi.operation.Operation;
import java.util.Set;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;
import org.apache.thrift.TFieldIdEnum;

/**
 * One of Hive's structs that can hold SQL, and how it crosses wd.
 *
 * @param texts the fields that hold it; a struct that has none of them is never decoded
 */
record Carrier<T extends TBase<T, F>, F extends TFieldIdEnum>(Class<T> type, Set<F> texts, Crossing<T> crossing) {
    /** Translates a struct, which it may change and return. */
    @FunctionalInterface
    interface Crossing<T> {
        T apply(T struct, Direction direction, Leg leg) throws TException;
    }

    /** A read that carries the struct, such as a dry run, stores nothing, and gets its own struct back. */
    boolean isIn(Operation operation) {
        return operation.arguments().contains(type)
                ? operation.kind() != Kind.READ
                : operation.result().contains(type);
    }

    Interceptor interceptor(Leg.Shared shared) {
        return (call, chain) -> {
            Leg leg = new Leg(call, chain, call.metastore().orElseThrow(), shared);
            return stores(call)
                    ? chain.proceed(translated(call, Direction.TO_METASTORE, leg))
                    : translated(chain.proceed(call), Direction.TO_CLIENT, leg);
        };
    }

    private boolean stores(Call call) {
        return call.operation().arguments().contains(type);
    }

    private <M extends Message<M>> M translated(M message, Direction direction, Leg leg) throws TException {
        return message.mapHaving(type, texts, struct -> {
            try {
                return crossing.apply(struct, direction, leg);
            } finally {
                leg.room.clear();
            }
        });
    }
}
