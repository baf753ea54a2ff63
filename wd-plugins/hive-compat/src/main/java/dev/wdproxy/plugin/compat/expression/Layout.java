package dev.wdproxy.plugin.compat.expression;

import dev.wdproxy.spi.naming.Names;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The classes that wd can read, and their fields in the order that Kryo writes them: by name. They are the same from
 * Hive 2.3 to 4.1. The bytes give no lengths, so nothing can be read past an object of any other class.
 */
@SuppressWarnings("ImmutableEnumChecker") // Its lists are unmodifiable.
enum Layout {
    CALL("~hive.ql.plan.ExprNodeGenericFuncDesc", "operands:object function:object sorted:boolean type:object"),
    COLUMN("~hive.ql.plan.ExprNodeColumnDesc", "name:string key:boolean skewed:boolean alias:string type:object"),
    CONSTANT("~hive.ql.plan.ExprNodeConstantDesc", "type:object value:object"),

    EQUAL("~udf.OPEqual", Fields.COMPARISON),
    NOT_EQUAL("~udf.OPNotEqual", Fields.COMPARISON),
    LESS("~udf.OPLessThan", Fields.COMPARISON),
    AT_MOST("~udf.OPEqualOrLessThan", Fields.COMPARISON),
    GREATER("~udf.OPGreaterThan", Fields.COMPARISON),
    AT_LEAST("~udf.OPEqualOrGreaterThan", Fields.COMPARISON),
    AND("~udf.OPAnd", "result:object"),
    OR("~udf.OPOr", "result:object"),
    NOT("~udf.OPNot", "result:object"),
    IS_NULL("~udf.OPNull", "result:object"),
    IS_NOT_NULL("~udf.OPNotNull", "result:object"),
    IN("~udf.In", "result:object constant:boolean"),
    BETWEEN("~udf.Between", "inspectors:object lower:object upper:object result:object"),
    TO_DATE("~udf.ToDate", ""),
    BRIDGE("~udf.Bridge", "operator:boolean class:string name:string"),

    TYPE("~hive.serde2.typeinfo.PrimitiveTypeInfo", "name:string"),
    SIZED_TYPE("~hive.serde2.typeinfo.(Char|Varchar)TypeInfo", "length:number name:string"),
    DECIMAL_TYPE("~hive.serde2.typeinfo.DecimalTypeInfo", "precision:number scale:number name:string"),

    TEXT("~hive.common.type.Hive(Char|Varchar)", "text:string"),
    DATE("~hive.common.type.Date", "value:date"),
    TIMESTAMP("~hive.common.type.Timestamp", "value:date_time"),
    DECIMAL(
            "~hive.common.type.HiveDecimal",
            "low:number middle:number high:number digits:number scale:number storedScale:number sign:number"),
    SQL_DATE("java.sql.Date", "millis:eight_bytes"),
    SQL_TIMESTAMP("java.sql.Timestamp", "millis:eight_bytes nanos:four_bytes"),
    FLOAT("float", "bits:four_bytes"),
    DOUBLE("double", "bits:eight_bytes"),

    // A function's working state, which is read only to get past it.
    CONSTANT_INSPECTOR("~inspector.primitive.WritableConstant\\w+ObjectInspector", "type:object value:object"),
    INSPECTOR("~inspector.primitive.Writable\\w+ObjectInspector", "type:object"),
    BOOLEAN_WRITABLE("~io.BooleanWritable", "value:boolean"),
    NUMBER_WRITABLE("~io.(Int|Long)Writable", "value:number"),

    LIST("java.util.(Array|Linked)List", ""),
    FIXED_LIST("java.util.Arrays\\$ArrayList", ""),
    INSPECTORS("\\[L~inspector.ObjectInspector;", "");

    final List<String> fields;
    final List<Slot> slots;
    private final Pattern classes;

    Layout(String classes, String declaration) {
        this.classes = Pattern.compile(classes.replace("~udf.", "~hive.ql.udf.generic.GenericUDF")
                .replace("~inspector.", "~hive.serde2.objectinspector.")
                .replace("~", "org.apache.hadoop.")
                .replace(".", "\\."));
        List<String[]> pairs = Stream.of(declaration.split(" ", 0))
                .filter(field -> !field.isEmpty())
                .map(field -> field.split(":", 2))
                .toList();
        fields = pairs.stream().map(pair -> pair[0]).toList();
        slots = pairs.stream()
                .map(pair -> Slot.valueOf(pair[1].toUpperCase(Locale.ROOT)))
                .toList();
    }

    static Layout of(String className) throws UnreadableException {
        for (Layout layout : values()) {
            if (layout.classes.matcher(className).matches()) {
                return layout;
            }
        }
        throw new UnreadableException("it uses " + Names.quoted(className.substring(className.lastIndexOf('.') + 1)));
    }

    /** How a field is written. Only an {@code OBJECT} is headed by its class. */
    enum Slot {
        OBJECT,
        STRING,
        ENUM,
        DATE,
        DATE_TIME,
        BOOLEAN,
        NUMBER,
        FOUR_BYTES,
        EIGHT_BYTES
    }

    private static final class Fields {
        static final String COMPARISON = "inspector:object method:enum symbol:string name:string result:object";
    }
}
