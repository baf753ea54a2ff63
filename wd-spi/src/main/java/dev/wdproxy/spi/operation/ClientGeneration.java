package dev.wdproxy.spi.operation;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Whether a client expects Hive 4's behaviour or the earlier one, where the two differ. Examples are the wildcards in a
 * filter, and dropping an external table. Clients do not announce their version, so the runtime infers it from their
 * calls.
 */
public enum ClientGeneration {
    /** The client of Hive 3 or earlier, or one that makes the same calls, as Trino does. */
    BEFORE_HIVE_4,
    /** The client of Hive 4.0.0 or later. */
    HIVE_4,
    /** The connection has shown signs of neither, or of both. If the two behaviours would differ, refuse the call. */
    UNKNOWN;

    private static final Set<Operation> SUPERSEDED = TableFile.rows("superseded.txt").stream()
            .flatMap(List::stream)
            .map(Operations::named)
            .collect(Collectors.toUnmodifiableSet());

    /** The generation that can be inferred from a client calling this method. */
    public static ClientGeneration shownBy(Operation operation) {
        if (operation.existsIn(HiveVersion.V2_3) || operation.existsIn(HiveVersion.V3_1)) {
            return SUPERSEDED.contains(operation) || !operation.existsIn(HiveVersion.V4_0_1) ? BEFORE_HIVE_4 : UNKNOWN;
        }
        return HIVE_4;
    }
}
