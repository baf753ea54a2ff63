package dev.wdproxy.spi.operation;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The table of operations: every method of the metastore from Hive 2.3 to 4.2, including those inherited from fb303. It
 * is immutable, and safe to use on any thread.
 */
public final class Operations {
    private static final List<Operation> ALL = read();
    private static final Map<String, Operation> BY_NAME =
            ALL.stream().collect(Collectors.toMap(Operation::name, operation -> operation));

    private Operations() {}

    private static List<Operation> read() {
        List<List<String>> rows = TableFile.rows("operations.txt");
        return IntStream.range(0, rows.size())
                .mapToObj(index -> new Operation(index, rows.get(index)))
                .toList();
    }

    public static List<Operation> all() {
        return ALL;
    }

    /** All methods that perform an action. */
    public static List<Operation> variants(Action action) {
        return ALL.stream().filter(operation -> operation.action() == action).toList();
    }

    public static Optional<Operation> find(String method) {
        return Optional.ofNullable(BY_NAME.get(method));
    }

    /**
     * The operation with this method name.
     *
     * @throws IllegalArgumentException if no version of Hive has it
     */
    public static Operation named(String method) {
        return find(method).orElseThrow(() -> new IllegalArgumentException("the metastore has no method " + method));
    }
}
