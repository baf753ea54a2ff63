package dev.wdproxy.spi.operation;

import dev.wdproxy.spi.Advanced;
import dev.wdproxy.spi.Advanced.Audience;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.Metastore;
import java.nio.ByteBuffer;

/**
 * The encoding of a {@link Role#PARTITION_EXPRESSION}, which decides which servers can read it. An expression is Hive's
 * objects serialised with Kryo, and Hive 4 changed the encoding. Hive 4 does not reject the older one: it misreads it,
 * and may give a wrong answer or crash.
 */
@Advanced(Audience.TRANSLATOR)
public enum ExpressionFormat {
    /** A serialised object without its class name. It starts with its list of operands. */
    BEFORE_HIVE_4,
    /** A serialised object that starts with its class name. */
    HIVE_4,
    /**
     * What Hive 4 accepts instead of an object: a filter as text, which MSCK sends, or one of the two markers for "no
     * filter".
     */
    HIVE_4_PLAIN,
    /** No known client writes this, so a server's behaviour is unpredictable. */
    UNKNOWN;

    /** The number of leading bytes that identify the format. */
    public static final int HEAD_LENGTH = 3;

    /** Detects the format of the bytes that remain in a buffer. The first {@link #HEAD_LENGTH} are enough. */
    public static ExpressionFormat of(ByteBuffer expression) {
        ByteBuffer head = expression.slice();
        if (meansNoFilter(head) || head.get(0) >= ' ') {
            return HIVE_4_PLAIN;
        }
        if (head.remaining() < HEAD_LENGTH || head.get(0) != 1) {
            return UNKNOWN;
        }
        // Hive 4: "a class by name, number 0", and the name. Before: "not null", and a class, or 0 and the next field.
        return head.get(1) == 0 && head.get(2) != 1 ? HIVE_4 : BEFORE_HIVE_4;
    }

    /**
     * True if the expression is empty, or is the single byte that SHOW PARTITIONS sends when it has no WHERE clause.
     */
    public static boolean meansNoFilter(ByteBuffer expression) {
        return !expression.hasRemaining()
                || (expression.remaining() == 1 && expression.get(expression.position()) == -1);
    }

    public boolean isReadBy(HiveVersion server) {
        return switch (this) {
            case BEFORE_HIVE_4 -> !server.isAtLeast(HiveVersion.V4_0_0);
            case HIVE_4, HIVE_4_PLAIN -> server.isAtLeast(HiveVersion.V4_0_0);
            case UNKNOWN -> false;
        };
    }

    /**
     * True if a call was refused with an {@link UnreadException}. This also checks the cause, which is where an earlier
     * interceptor finds the original exception.
     */
    public static boolean noneIsRead(CallRefusedException refusal) {
        return refusal instanceof UnreadException || refusal.getCause() instanceof UnreadException;
    }

    /** The runtime did not send a call, because its endpoint cannot read partition expressions in any format. */
    public static final class UnreadException extends CallRefusedException {
        public UnreadException(Metastore metastore) {
            super("metastore '" + metastore.name() + "' reads no partition expressions, and no plugin evaluates them");
        }
    }
}
