package dev.wdproxy.spi.operation;

import static java.util.Objects.requireNonNull;

import com.facebook.fb303.FacebookService;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.thrift.TEnum;
import org.apache.thrift.TFieldIdEnum;
import org.apache.thrift.TUnion;
import org.apache.thrift.protocol.TType;

/** Builds shapes on first use, from Hive's generated classes and {@code shapes.txt}. */
final class Shapes {
    private static final List<String> CLASS_PREFIXES = List.of(
            ThriftHiveMetastore.class.getPackageName() + ".",
            ThriftHiveMetastore.class.getName() + "$",
            FacebookService.class.getName() + "$");
    private static final Map<Class<?>, Byte> JAVA_SCALARS = Map.ofEntries(
            Map.entry(boolean.class, TType.BOOL),
            Map.entry(Boolean.class, TType.BOOL),
            Map.entry(byte.class, TType.BYTE),
            Map.entry(short.class, TType.I16),
            Map.entry(int.class, TType.I32),
            Map.entry(long.class, TType.I64),
            Map.entry(Long.class, TType.I64),
            Map.entry(double.class, TType.DOUBLE),
            Map.entry(String.class, TType.STRING),
            Map.entry(ByteBuffer.class, TType.STRING));
    private static final Map<String, Byte> DECLARED_SCALARS =
            Map.of("bool", TType.BOOL, "i16", TType.I16, "i32", TType.I32, "i64", TType.I64, "string", TType.STRING);

    private static final Roles ROLES = new Roles();
    private static final Map<String, List<String>> DECLARED = new HashMap<>();
    private static final Map<String, Shape> BUILT = new HashMap<>();
    private static final List<Shape> UNLINKED = new ArrayList<>();
    private static final ClassValue<Shape> BY_CLASS = new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
            return named(type.getSimpleName());
        }
    };

    static {
        TableFile.rows("shapes.txt").forEach(row -> DECLARED.put(row.get(0), row.subList(1, row.size())));
    }

    private Shapes() {}

    static Shape of(Class<?> type) {
        return BY_CLASS.get(type);
    }

    static synchronized Shape named(String name) {
        Shape shape = build(name);
        UNLINKED.forEach(Shape::link);
        UNLINKED.clear();
        return shape;
    }

    private static Shape build(String name) {
        Shape known = BUILT.get(name);
        if (known != null) {
            return known;
        }
        Shape shape = new Shape(name, DECLARED.containsKey(name) ? null : generatedClass(name));
        BUILT.put(name, shape);
        UNLINKED.add(shape);
        List<Field> fields = new ArrayList<>();
        shape.type().ifPresent(type -> fields.addAll(generatedFields(type)));
        fields.addAll(declaredFields(name, name));
        fields.addAll(declaredFields(name, name + "+"));
        shape.define(fields, DECLARED.containsKey(name + "@2.3") ? build(name + "@2.3") : null);
        return shape;
    }

    private static Class<?> generatedClass(String name) {
        ClassNotFoundException missing = null;
        for (String prefix : CLASS_PREFIXES) {
            try {
                return Class.forName(prefix + name);
            } catch (ClassNotFoundException e) {
                missing = e;
            }
        }
        throw new IllegalArgumentException(name + " is not a struct of the metastore", missing);
    }

    /**
     * Takes the types from the Java members, because Thrift's own metadata is incomplete for the recursive
     * {@code Table}.
     */
    private static List<Field> generatedFields(Class<?> type) {
        try {
            List<Field> fields = new ArrayList<>();
            for (Object key : ((Map<?, ?>) type.getField("metaDataMap").get(null)).keySet()) {
                TFieldIdEnum id = (TFieldIdEnum) key;
                String name = id.getFieldName();
                Type member = TUnion.class.isAssignableFrom(type)
                        ? type.getMethod("get" + Character.toUpperCase(name.charAt(0)) + name.substring(1))
                                .getGenericReturnType()
                        : type.getDeclaredField(name).getGenericType();
                fields.add(ROLES.field(type.getSimpleName(), id.getThriftFieldId(), name, typeOf(member)));
            }
            return fields;
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException(type + " is not a generated Thrift struct", e);
        }
    }

    private static ValueType typeOf(Type member) {
        if (member instanceof ParameterizedType container) {
            Type[] inner = container.getActualTypeArguments();
            byte sequence = container.getRawType().equals(Set.class) ? TType.SET : TType.LIST;
            return inner.length == 2
                    ? ValueType.map(typeOf(inner[0]), typeOf(inner[1]))
                    : ValueType.sequence(sequence, typeOf(inner[0]));
        }
        Class<?> type = (Class<?>) member;
        if (TEnum.class.isAssignableFrom(type)) {
            return ValueType.scalar(TType.I32);
        }
        Byte scalar = JAVA_SCALARS.get(type);
        return scalar != null ? ValueType.scalar(scalar) : ValueType.of(build(type.getSimpleName()));
    }

    private static List<Field> declaredFields(String struct, String row) {
        List<Field> fields = new ArrayList<>();
        for (String declaration : DECLARED.getOrDefault(row, List.of())) {
            String[] parts = declaration.split(":", 3);
            fields.add(ROLES.field(struct, Short.parseShort(parts[0]), parts[2], parseType(parts[1])));
        }
        return fields;
    }

    private static ValueType parseType(String text) {
        if (text.endsWith(">")) {
            String[] inner =
                    text.substring(text.indexOf('<') + 1, text.length() - 1).split(",", 2);
            return text.startsWith("map<")
                    ? ValueType.map(parseType(inner[0]), parseType(inner[1]))
                    : ValueType.sequence(TType.LIST, parseType(inner[0]));
        }
        return DECLARED_SCALARS.containsKey(text)
                ? ValueType.scalar(requireNonNull(DECLARED_SCALARS.get(text)))
                : ValueType.of(build(text));
    }
}
