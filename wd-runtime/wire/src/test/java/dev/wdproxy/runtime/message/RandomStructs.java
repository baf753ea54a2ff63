package dev.wdproxy.runtime.message;

import dev.wdproxy.spi.operation.Field;
import dev.wdproxy.spi.operation.Role;
import dev.wdproxy.spi.operation.Shape;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;
import org.apache.thrift.TFieldIdEnum;
import org.apache.thrift.TFieldRequirementType;
import org.apache.thrift.TSerializer;
import org.apache.thrift.meta_data.FieldMetaData;
import org.apache.thrift.protocol.TJSONProtocol;

/** Random instances of Hive's classes. Their texts look like names in every field, whether or not it holds one. */
final class RandomStructs {
    private static final List<String> NAMES = List.of("sales", "hr", "größe", "s".repeat(700));

    private final Random random;

    RandomStructs(long seed) {
        random = new Random(seed);
    }

    TBase<?, ?> struct(Shape shape) throws Exception {
        return struct(shape, 0);
    }

    private TBase<?, ?> struct(Shape shape, int depth) throws Exception {
        TBase<?, ?> struct = Structs.create(shape);
        Class<?> type = struct.getClass();
        List<FieldMetaData> all = new ArrayList<>();
        List<TFieldIdEnum> ids = new ArrayList<>();
        ((Map<?, ?>) type.getField("metaDataMap").get(null)).forEach((id, data) -> {
            ids.add((TFieldIdEnum) id);
            all.add((FieldMetaData) data);
        });
        int chosen = all.isEmpty() ? 0 : random.nextInt(all.size());
        boolean isResult = shape.name().endsWith("_result");
        for (int i = 0; i < all.size(); i++) {
            Field field = shape.field(ids.get(i).getThriftFieldId());
            boolean required = all.get(i).requirementType == TFieldRequirementType.REQUIRED;
            boolean wanted = required || depth < 2 || (depth < 7 && random.nextInt(4) > 0);
            if (shape.isUnion() ? i == chosen : isResult ? field.id() == 0 : wanted) {
                String getter = "get" + Character.toUpperCase(field.name().charAt(0))
                        + field.name().substring(1);
                Type member = shape.isUnion()
                        ? type.getMethod(getter).getGenericReturnType()
                        : type.getDeclaredField(field.name()).getGenericType();
                Structs.set(struct, field.id(), value(member, field.role(), depth));
            }
        }
        return struct;
    }

    private Object value(Type type, Role role, int depth) throws Exception {
        if (type instanceof ParameterizedType container) {
            Type[] inner = container.getActualTypeArguments();
            int size = depth > 6 ? 0 : random.nextInt(3);
            if (inner.length == 2) {
                Map<Object, Object> map = new LinkedHashMap<>();
                for (int i = 0; i < size; i++) {
                    map.put(value(inner[0], role, depth + 1), value(inner[1], null, depth + 1));
                }
                return map;
            }
            Collection<Object> items =
                    container.getRawType().equals(Set.class) ? new LinkedHashSet<>() : new ArrayList<>();
            for (int i = 0; i < size; i++) {
                items.add(value(inner[0], role, depth + 1));
            }
            return items;
        }
        Class<?> plain = (Class<?>) type;
        if (plain.isEnum()) {
            return plain.getEnumConstants()[random.nextInt(plain.getEnumConstants().length)];
        }
        return switch (plain.getSimpleName()) {
            case "boolean" -> random.nextBoolean();
            case "byte" -> (byte) random.nextInt();
            case "short" -> (short) random.nextInt();
            case "int" -> random.nextInt();
            case "long", "Long" -> random.nextLong();
            case "double" -> random.nextDouble();
            case "ByteBuffer" -> ByteBuffer.wrap(new byte[] {(byte) random.nextInt(), 0, -1});
            case "String" -> text(role);
            default -> struct(Shape.named(plain.getSimpleName()), depth + 1);
        };
    }

    private String text(Role role) throws Exception {
        String name = NAMES.get(random.nextInt(NAMES.size()));
        if (role == Role.QUALIFIED_TABLE) {
            return name + ".sales";
        } else if (role == Role.WRITE_IDS) {
            return random.nextBoolean() ? name + ".sales:5:3:3:" : "7$" + name + ".t:5:3::$hr.u:2:2::";
        } else if (role == Role.TABLE_JSON || role == Role.PARTITION_JSON) {
            return json(struct(Shape.named(role == Role.TABLE_JSON ? "Table" : "Partition"), 4));
        }
        return name;
    }

    static String json(TBase<?, ?> struct) throws TException {
        return new TSerializer(new TJSONProtocol.Factory()).toString(struct);
    }
}
