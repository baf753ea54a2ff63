package dev.wdproxy.spi.partition;

import dev.wdproxy.spi.naming.Names;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.jspecify.annotations.Nullable;

/**
 * A partition column, whose type decides how its values are parsed and compared. It is immutable. A parsed value is a
 * {@code String}, {@code BigDecimal}, {@code LocalDate}, {@code LocalDateTime} or {@code Boolean}.
 *
 * @param index its position among the table's partition keys, from 0
 * @param size the width of an integer in bits, the maximum length of a text, or the precision of a decimal
 */
public record PartitionKey(int index, String name, Type type, int size, int scale) {
    private static final Pattern DECLARATION = Pattern.compile("(\\w+)(?:\\((\\d{1,5})(?:,(\\d{1,2}))?\\))?");
    private static final Pattern INTEGER = Pattern.compile("[+-]?\\d{1,64}");
    private static final Pattern DECIMAL = Pattern.compile("[+-]?\\d{1,64}(\\.\\d{1,64})?");
    private static final Pattern DATE = Pattern.compile("(\\d{4})-(\\d\\d?)-(\\d\\d?)");
    private static final Pattern TIMESTAMP = Pattern.compile("(\\S+) (\\d\\d:\\d\\d:\\d\\d(?:\\.\\d{1,9})?)");

    public enum Type {
        STRING,
        VARCHAR,
        CHAR,
        INTEGER,
        DECIMAL,
        DATE,
        TIMESTAMP,
        BOOLEAN,
        OTHER
    }

    public static PartitionKey of(int index, FieldSchema column) {
        String name = Names.canonical(column.getName());
        Matcher declared = DECLARATION.matcher(
                String.valueOf(column.getType()).toLowerCase(Locale.ROOT).replace(" ", ""));
        if (!declared.matches()) {
            return new PartitionKey(index, name, Type.OTHER, 0, 0);
        }
        // A bare "decimal" has ten digits.
        int size = declared.group(2) == null ? 10 : Integer.parseInt(declared.group(2));
        int scale = declared.group(3) == null ? 0 : Integer.parseInt(declared.group(3));
        return switch (declared.group(1)) {
            case "tinyint" -> new PartitionKey(index, name, Type.INTEGER, Byte.SIZE, 0);
            case "smallint" -> new PartitionKey(index, name, Type.INTEGER, Short.SIZE, 0);
            case "int" -> new PartitionKey(index, name, Type.INTEGER, Integer.SIZE, 0);
            case "bigint" -> new PartitionKey(index, name, Type.INTEGER, Long.SIZE, 0);
            case "string", "varchar", "char", "decimal", "date", "timestamp", "boolean" ->
                new PartitionKey(index, name, Type.valueOf(declared.group(1).toUpperCase(Locale.ROOT)), size, scale);
            default -> new PartitionKey(index, name, Type.OTHER, 0, 0);
        };
    }

    public boolean isText() {
        return type == Type.STRING || type == Type.VARCHAR || type == Type.CHAR;
    }

    /**
     * Parses a stored value as this key's type. Returns null if it is not valid, or if Hive would truncate or round it.
     */
    public @Nullable Object parse(String text) {
        try {
            return switch (type) {
                case STRING -> text;
                case VARCHAR -> fits(text) ? text : null;
                case CHAR -> fits(unpadded(text)) ? unpadded(text) : null;
                case INTEGER -> INTEGER.matcher(text).matches() ? ifItFits(new BigDecimal(text)) : null;
                case DECIMAL -> DECIMAL.matcher(text).matches() ? ifItFits(new BigDecimal(text)) : null;
                case DATE -> date(text);
                case TIMESTAMP -> timestamp(text);
                case BOOLEAN ->
                    (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) ? Boolean.valueOf(text) : null;
                case OTHER -> null;
            };
        } catch (DateTimeException e) {
            return null;
        }
    }

    /**
     * Converts a constant from a filter to this key's type. Returns null unless Hive would compare the two without
     * loss.
     */
    public @Nullable Object convert(Object constant) {
        return switch (type) {
            case STRING, VARCHAR -> constant instanceof String ? constant : null;
            case CHAR -> constant instanceof String text ? unpadded(text) : null;
            case INTEGER, DECIMAL -> constant instanceof BigDecimal ? constant : null;
            case DATE ->
                constant instanceof String text ? parse(text) : constant instanceof LocalDate ? constant : null;
            case TIMESTAMP -> constant instanceof LocalDateTime ? constant : null;
            case BOOLEAN -> constant instanceof Boolean ? constant : null;
            case OTHER -> null;
        };
    }

    /**
     * Compares two results of {@link #parse} or {@link #convert}. Text is compared by code point, which matches Hive's
     * order of UTF-8 bytes.
     */
    public int compare(Object left, Object right) {
        return switch (type) {
            case STRING, VARCHAR, CHAR, OTHER -> compareTexts((String) left, (String) right);
            case INTEGER, DECIMAL -> ((BigDecimal) left).compareTo((BigDecimal) right);
            case DATE -> ((LocalDate) left).compareTo((LocalDate) right);
            case TIMESTAMP -> ((LocalDateTime) left).compareTo((LocalDateTime) right);
            case BOOLEAN -> Boolean.compare((Boolean) left, (Boolean) right);
        };
    }

    private static int compareTexts(String left, String right) {
        int shared = Math.min(left.length(), right.length());
        for (int i = 0; i < shared; i++) {
            if (left.charAt(i) != right.charAt(i)) {
                return Integer.compare(left.codePointAt(i), right.codePointAt(i));
            }
        }
        return Integer.compare(left.length(), right.length());
    }

    private boolean fits(String text) {
        return text.codePointCount(0, text.length()) <= size;
    }

    private @Nullable BigDecimal ifItFits(BigDecimal number) {
        boolean fits = type == Type.INTEGER
                ? number.toBigInteger().bitLength() < size
                : number.stripTrailingZeros().scale() <= scale
                        && number.abs().compareTo(BigDecimal.ONE.movePointRight(size - scale)) < 0;
        return fits ? number : null;
    }

    private static String unpadded(String text) {
        int end = text.length();
        while (end > 0 && text.charAt(end - 1) == ' ') {
            end--;
        }
        return text.substring(0, end);
    }

    private static @Nullable LocalDate date(String text) {
        Matcher date = DATE.matcher(text);
        return date.matches()
                ? LocalDate.of(
                        Integer.parseInt(date.group(1)),
                        Integer.parseInt(date.group(2)),
                        Integer.parseInt(date.group(3)))
                : null;
    }

    private static @Nullable LocalDateTime timestamp(String text) {
        Matcher timestamp = TIMESTAMP.matcher(text);
        LocalDate day = timestamp.matches() ? date(timestamp.group(1)) : null;
        return day == null ? null : day.atTime(LocalTime.parse(timestamp.group(2)));
    }
}
