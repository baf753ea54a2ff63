package dev.wdproxy.runtime.wire;

import org.apache.thrift.protocol.TType;

/**
 * Finds the end of a value that lies wholly within an array. It is the inner loop of every walk, so it keeps its place
 * in a local variable and reports no errors: whatever is cut off or unusual is left to {@link Input}.
 */
final class WindowScan {
    /** The value does not end within the array, or needs a closer look. */
    static final int UNSURE = -1;

    private WindowScan() {}

    static int pastStruct(byte[] bytes, int start, int end, int depth) {
        int at = start;
        while (at >= 0 && at < end) {
            byte type = bytes[at];
            if (type == TType.STOP) {
                return at + 1;
            }
            at = type == TType.STRING ? pastString(bytes, at + 3, end) : pastValue(bytes, type, at + 3, end, depth);
        }
        return UNSURE;
    }

    private static int pastString(byte[] bytes, int at, int end) {
        if (end - at < 4) {
            return UNSURE;
        }
        int length = BigEndian.getInt(bytes, at);
        return length >= 0 && length <= end - at - 4 ? at + 4 + length : UNSURE;
    }

    private static int pastValue(byte[] bytes, byte type, int at, int end, int depth) {
        int past = switch (type) {
            case TType.BOOL, TType.BYTE -> at + 1;
            case TType.I16 -> at + 2;
            case TType.I32 -> at + 4;
            case TType.I64, TType.DOUBLE -> at + 8;
            case TType.STRING -> pastString(bytes, at, end);
            case TType.STRUCT -> depth < Input.MAX_DEPTH ? pastStruct(bytes, at, end, depth + 1) : UNSURE;
            case TType.LIST, TType.SET -> pastContainer(bytes, 1, at, end, depth);
            case TType.MAP -> pastContainer(bytes, 2, at, end, depth);
            default -> UNSURE;
        };
        return past <= end ? past : UNSURE;
    }

    /** A container states one type for each part of an entry, and then how many entries it has. */
    private static int pastContainer(byte[] bytes, int parts, int start, int end, int depth) {
        if (end - start < parts + 4 || depth >= Input.MAX_DEPTH - 1) {
            return UNSURE;
        }
        byte first = bytes[start];
        int left = BigEndian.getInt(bytes, start + parts);
        int at = left < 0 ? UNSURE : start + parts + 4;
        for (; left > 0 && at >= 0; left--) {
            at = first == TType.STRUCT
                    ? pastStruct(bytes, at, end, depth + 2)
                    : pastValue(bytes, first, at, end, depth + 1);
            if (parts == 2 && at >= 0) {
                at = pastValue(bytes, bytes[start + 1], at, end, depth + 1);
            }
        }
        return at;
    }
}
