package dev.wdproxy.plugin.compat.expression;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Writes expressions that were not recorded. It shares no objects, where Kryo would. */
final class Written {
    private static final String HIVE = "org.apache.hadoop.hive.";
    private static final String CALL = HIVE + "ql.plan.ExprNodeGenericFuncDesc";

    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final List<String> classes = new ArrayList<>();
    private final boolean hive4;

    private Written(boolean hive4) {
        this.hive4 = hive4;
    }

    interface Node extends Consumer<Written> {}

    static ByteBuffer bytes(boolean hive4, Node root) {
        Written written = new Written(hive4);
        root.accept(written);
        return ByteBuffer.wrap(written.out.toByteArray());
    }

    /** A call of one of Hive's functions, such as {@code OPAnd}. */
    static Node call(String function, Node... operands) {
        return w -> {
            w.beginCall(operands.length);
            List.of(operands).forEach(operand -> operand.accept(w));
            w.endCall(function);
        };
    }

    /** {@code ((first OP other) OP other) ...}, too deep to write by recursion. */
    static Node nested(int depth, List<String> functions, Node first, Node other) {
        return w -> {
            for (int i = 0; i < depth; i++) {
                w.beginCall(2);
            }
            first.accept(w);
            for (int i = 0; i < depth; i++) {
                other.accept(w);
                w.endCall(functions.get(i % functions.size()));
            }
        };
    }

    /** The call that was begun as the given object, counting from 0. */
    static Node reference(int object) {
        return w -> {
            w.className(CALL);
            w.number(object + 2);
        };
    }

    static Node column(String name) {
        return w -> {
            w.object(HIVE + "ql.plan.ExprNodeColumnDesc");
            w.string(name);
            w.out.writeBytes(new byte[] {1, 0, 0, 0});
        };
    }

    static Node constant(Object value) {
        return w -> {
            w.object(HIVE + "ql.plan.ExprNodeConstantDesc");
            w.number(0);
            if (value instanceof Integer number) {
                w.number(2);
                w.number((number << 1) ^ (number >> 31));
            } else if (value instanceof Boolean flag) {
                w.number(5);
                w.number(flag ? 1 : 0);
            } else {
                w.number(3);
                w.string((String) value);
            }
        };
    }

    static Node objectOf(String className) {
        return w -> w.object(className);
    }

    private void beginCall(int operands) {
        if (hive4 || out.size() > 0) {
            className(CALL);
        }
        number(1);
        object("java.util.ArrayList");
        if (hive4) {
            flagged(0, operands + 1);
        } else {
            number(operands);
        }
    }

    private void endCall(String function) {
        object(HIVE + "ql.udf.generic.GenericUDF" + function);
        int fields = switch (function) {
            case "OPAnd", "OPOr", "OPNot", "OPNull", "OPNotNull" -> 1;
            case "In" -> 2;
            case "Between" -> 4;
            default -> 5;
        };
        out.writeBytes(new byte[fields + 2]);
    }

    private void object(String name) {
        className(name);
        number(1);
    }

    private void className(String name) {
        number(1);
        if (classes.contains(name)) {
            number(classes.indexOf(name));
        } else {
            number(classes.size());
            classes.add(name);
            text(name);
        }
    }

    private void string(String value) {
        number(1);
        text(value);
    }

    private void text(String value) {
        flagged(0x80, value.length() + 1);
        value.chars().forEach(c -> {
            if (c < 0x80) {
                out.write(c);
            } else {
                out.writeBytes(
                        new byte[] {(byte) (0xe0 | c >> 12), (byte) (0x80 | (c >> 6 & 63)), (byte) (0x80 | (c & 63))});
            }
        });
    }

    private void flagged(int flag, int value) {
        out.write(flag | (value & 63) | (value > 63 ? 64 : 0));
        if (value > 63) {
            number(value >> 6);
        }
    }

    private void number(int value) {
        int rest = value;
        for (; rest >>> 7 != 0; rest >>>= 7) {
            out.write(rest | 0x80);
        }
        out.write(rest);
    }
}
