package dev.wdproxy.plugin.metrics;

import dev.wdproxy.spi.operation.Operation;
import dev.wdproxy.spi.operation.Operations;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A value for each operation, made on first use. Two threads may both make it, and either's will do. */
final class ByOperation<T> {
    private final AtomicReferenceArray<@Nullable T> values =
            new AtomicReferenceArray<>(Operations.all().size());
    private final Function<Operation, T> make;

    ByOperation(Function<Operation, T> make) {
        this.make = make;
    }

    T get(Operation operation) {
        T value = values.get(operation.index());
        if (value == null) {
            value = make.apply(operation);
            values.set(operation.index(), value);
        }
        return value;
    }
}
