package dev.wdproxy.runtime.wire;

import org.apache.thrift.protocol.TType;

/**
 * Finds the end of a value that lies wholly within an array. This is the inner loop of every walk, so it keeps its
 * position in a local variable and reports no errors: anything truncated or unusual is left to {@link Input}.
 */
final class WindowScan {
    /** The value does not end within the array, or needs {@link Input}'s checks. */
    static final int UNSURE = -1;

    private WindowScan() {}

    static int endOfStruct(byte[] bytes, int start, int end, int depth) {
        int at = start;
        while (at >= 0 && at < end) {
            byte type = bytes[at];
            if (type == TType.STOP) {
                return at + 1;
            }
            at = type == TType.STRING ? endOfString(bytes, at + 3, end) : endOfValue(bytes, type, at + 3, end, depth);
        }
        return UNSURE;
    }

    private static int endOfString(byte[] bytes, int at, int end) {
        if (end - at < 4) {
            return UNSURE;
        }
        int length = BigEndian.getInt(bytes, at);
        return length >= 0 && length <= end - at - 4 ? at + 4 + length : UNSURE;
    }

    private static int endOfValue(byte[] bytes, byte type, int at, int end, int depth) {
        int valueEnd = switch (type) {
            case TType.BOOL, TType.BYTE -> at + 1;
            case TType.I16 -> at + 2;
            case TType.I32 -> at + 4;
            case TType.I64, TType.DOUBLE -> at + 8;
            case TType.STRING -> endOfString(bytes, at, end);
            case TType.STRUCT -> depth < Input.MAX_DEPTH ? endOfStruct(bytes, at, end, depth + 1) : UNSURE;
            case TType.LIST, TType.SET -> endOfContainer(bytes, 1, at, end, depth);
            case TType.MAP -> endOfContainer(bytes, 2, at, end, depth);
            default -> UNSURE;
        };
        return valueEnd <= end ? valueEnd : UNSURE;
    }

    /**
     * A container's header has one type for each part of an entry (one for a list, two for a map), and then the size.
     */
    private static int endOfContainer(byte[] bytes, int parts, int start, int end, int depth) {
        if (end - start < parts + 4 || depth >= Input.MAX_DEPTH - 1) {
            return UNSURE;
        }
        byte first = bytes[start];
        int left = BigEndian.getInt(bytes, start + parts);
        int at = left < 0 ? UNSURE : start + parts + 4;
        for (; left > 0 && at >= 0; left--) {
            at = first == TType.STRUCT
                    ? endOfStruct(bytes, at, end, depth + 2)
                    : endOfValue(bytes, first, at, end, depth + 1);
            if (parts == 2 && at >= 0) {
                at = endOfValue(bytes, bytes[start + 1], at, end, depth + 1);
            }
        }
        return at;
    }
}
