package dev.wdproxy.plugin.compat.expression;

import dev.wdproxy.spi.operation.ExpressionFormat;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads an expression's bytes into {@link KryoObject}s. The name of a class only picks a {@link Layout}; none is loaded.
 * It does not recurse, and each step takes at least a byte, so the limit on size bounds time and memory.
 */
final class KryoReader {
    static final int MAX_BYTES = 1024 * 1024;
    static final int MAX_OBJECTS = 100_000;

    /** Classes that go by number: Kryo's own, and then Hive's. The dashes are of no use in an expression. */
    private static final String COMMON_CLASSES = "int java.lang.String float boolean byte - short long double ";

    private static final String FIXED_LIST = "java.util.Arrays$ArrayList";

    /** Hive 3 put another class ahead of the list, so it has two numbers. */
    private static final List<String> OLDER_CLASSES = List.of(
            (COMMON_CLASSES + "- java.sql.Date java.sql.Timestamp - " + FIXED_LIST + " " + FIXED_LIST).split(" ", 0));

    private static final List<String> NEWER_CLASSES =
            List.of((COMMON_CLASSES + "java.sql.Date java.sql.Timestamp - - " + FIXED_LIST).split(" ", 0));

    private final KryoInput in;

    /** Hive 4 has Kryo 5; earlier versions have 3 or 4, which write an expression alike. */
    private final boolean isKryo5;

    private final List<String> classNames = new ArrayList<>();
    private final Map<String, Layout> layouts = new HashMap<>();
    private final List<@Nullable Object> seen = new ArrayList<>();
    private final Deque<Unfinished> unfinished = new ArrayDeque<>();

    private KryoReader(ByteBuffer bytes, boolean isKryo5) {
        in = new KryoInput(bytes);
        this.isKryo5 = isKryo5;
    }

    static KryoObject read(ByteBuffer bytes) throws UnreadableException {
        if (bytes.remaining() > MAX_BYTES) {
            throw new UnreadableException("it is longer than " + MAX_BYTES + " bytes");
        }
        return switch (ExpressionFormat.of(bytes)) {
            case BEFORE_HIVE_4 -> new KryoReader(bytes, false).readAll();
            case HIVE_4 -> new KryoReader(bytes, true).readAll();
            case HIVE_4_PLAIN -> throw new UnreadableException("it is plain text, or empty");
            case UNKNOWN -> throw new UnreadableException("it is in no format that Hive's clients write");
        };
    }

    private KryoObject readAll() throws UnreadableException {
        Object root = isKryo5 ? object(className()) : shared(() -> begin(Layout.CALL));
        while (!unfinished.isEmpty()) {
            Unfinished next = unfinished.peek();
            if (next.slots.hasNext()) {
                Layout.Slot slot = next.slots.next();
                next.object.values.add(next.elementClass != null ? object(next.elementClass) : field(slot));
            } else {
                unfinished.pop();
            }
        }
        if (in.remaining() > 0) {
            throw new UnreadableException("it has bytes after its end");
        }
        return KryoObject.cast(root, KryoObject.class);
    }

    private @Nullable Object field(Layout.Slot slot) throws UnreadableException {
        return switch (slot) {
            case OBJECT -> object(className());
            case STRING -> shared(in::readString);
            // Kryo 5 no longer counts an enum among the objects that can be referred to.
            case ENUM -> !isKryo5 ? shared(in::readUnsigned) : in.readBoolean() ? (Object) in.readUnsigned() : null;
            case DATE -> shared(this::date);
            case DATE_TIME -> shared(this::dateTime);
            case BOOLEAN -> in.readBoolean();
            case NUMBER -> in.readSigned();
            case FOUR_BYTES -> in.readBigEndian(4);
            case EIGHT_BYTES -> isKryo5 ? Long.reverseBytes(in.readBigEndian(8)) : in.readBigEndian(8);
        };
    }

    private @Nullable String className() throws UnreadableException {
        int number = in.readUnsigned();
        if (number == 0) {
            return null;
        }
        List<String> known = number == 1 ? classNames : isKryo5 ? NEWER_CLASSES : OLDER_CLASSES;
        int index = number == 1 ? in.readUnsigned() : number - 2;
        if (number == 1 && index == classNames.size()) {
            classNames.add(KryoObject.cast(in.readString(), String.class));
        }
        if (index >= known.size() || known.get(index).equals("-")) {
            throw new UnreadableException("it uses a class by a number that wd does not know");
        }
        return known.get(index);
    }

    private @Nullable Object object(@Nullable String className) throws UnreadableException {
        if (className == null) {
            return null;
        }
        return switch (className) {
            case "int", "long" -> in.readSigned();
            case "byte" -> (long) in.readByte();
            case "short" -> (long) (isKryo5 ? Short.reverseBytes(readShort()) : readShort());
            case "boolean" -> in.readBoolean();
            case "float", "double" -> begin(layoutOf(className));
            case "java.lang.String" -> shared(in::readString);
            default -> shared(() -> begin(layoutOf(className)));
        };
    }

    private Layout layoutOf(String className) throws UnreadableException {
        Layout layout = layouts.get(className);
        if (layout == null) {
            layout = Layout.of(className);
            layouts.put(className, layout);
        }
        return layout;
    }

    /** Null, an object that came before, or a new one, which later ones may refer to. */
    private @Nullable Object shared(Body body) throws UnreadableException {
        int marker = in.readUnsigned();
        if (marker == 0) {
            return null;
        }
        if (marker > 1) {
            if (marker - 2 >= seen.size()) {
                throw new UnreadableException("it refers to an object that it does not hold");
            }
            return seen.get(marker - 2);
        }
        int index = seen.size();
        if (index == MAX_OBJECTS) {
            throw new UnreadableException("it holds more than " + MAX_OBJECTS + " objects");
        }
        seen.add(null);
        seen.set(index, body.read());
        return seen.get(index);
    }

    /** An empty object, whose values are read next. */
    private KryoObject begin(Layout layout) throws UnreadableException {
        List<Layout.Slot> slots = layout.slots;
        String elementClass = null;
        if (layout == Layout.LIST && isKryo5) {
            boolean ofOneClass = in.peekFlag();
            slots = elements(in.readFlagged() - 1);
            if (ofOneClass) {
                elementClass = KryoObject.cast(className(), String.class);
                in.readBoolean(); // Whether any element is null.
            }
        } else if (layout == Layout.LIST) {
            slots = elements(in.readUnsigned());
        } else if (layout == Layout.FIXED_LIST) {
            slots = elements(in.readUnsigned());
            className(); // That of the array behind it.
        } else if (layout == Layout.INSPECTORS) {
            slots = elements(in.readUnsigned() - 1);
        }
        KryoObject object = new KryoObject(layout);
        unfinished.push(new Unfinished(object, slots.iterator(), elementClass));
        return object;
    }

    private List<Layout.Slot> elements(int count) throws UnreadableException {
        if (count < 0 || count > in.remaining()) {
            throw new UnreadableException("it is cut short");
        }
        return Collections.nCopies(count, Layout.Slot.OBJECT);
    }

    private short readShort() throws UnreadableException {
        return (short) in.readBigEndian(2);
    }

    /** Kryo 5 has its own form for dates and times. Before it, they are their fields in the order of their names. */
    private LocalDate date() throws UnreadableException {
        try {
            if (isKryo5) {
                return LocalDate.of(in.readUnsigned(), in.readByte(), in.readByte());
            }
            short day = readShort();
            short month = readShort();
            return LocalDate.of((int) in.readSigned(), month, day);
        } catch (DateTimeException e) {
            throw new UnreadableException("it holds a date that does not exist");
        }
    }

    private LocalDateTime dateTime() throws UnreadableException {
        if (isKryo5) {
            return date().atTime(time());
        }
        return KryoObject.cast(shared(this::date), LocalDate.class)
                .atTime(KryoObject.cast(shared(this::time), LocalTime.class));
    }

    private LocalTime time() throws UnreadableException {
        try {
            if (!isKryo5) {
                byte hour = in.readByte();
                byte minute = in.readByte();
                int nanos = (int) in.readSigned();
                return LocalTime.of(hour, minute, in.readByte(), nanos);
            }
            // A part is inverted if all that follow it are zero, and they are left out.
            int[] parts = new int[3];
            for (int i = 0; i < parts.length; i++) {
                parts[i] = in.readByte();
                if (parts[i] < 0) {
                    parts[i] = ~parts[i];
                    return LocalTime.of(parts[0], parts[1], parts[2]);
                }
            }
            return LocalTime.of(parts[0], parts[1], parts[2], in.readUnsigned());
        } catch (DateTimeException e) {
            throw new UnreadableException("it holds a time that does not exist");
        }
    }

    private interface Body {
        @Nullable
        Object read() throws UnreadableException;
    }

    private record Unfinished(
            KryoObject object,
            Iterator<Layout.Slot> slots,
            @Nullable String elementClass) {}
}
