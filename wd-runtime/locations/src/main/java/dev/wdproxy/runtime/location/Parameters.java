package dev.wdproxy.runtime.location;

import dev.wdproxy.runtime.message.Structs;
import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.operation.Field;
import dev.wdproxy.spi.operation.Shape;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;

/**
 * A small call's parameters by name, the same for a flat method and its {@code _req} form. Names are in lower case,
 * without underscores.
 */
record Parameters(Map<String, Object> values) {
    static Parameters of(Call call) throws TException {
        Shape shape = call.operation().arguments();
        Map<String, Object> values = valuesOf(call.arguments(), shape);
        Shape request =
                shape.fields().size() == 1 ? shape.fields().get(0).type().innerStruct() : null;
        return new Parameters(
                request != null && values.values().stream().findFirst().orElse(null) instanceof TBase<?, ?> inner
                        ? valuesOf(inner, request)
                        : values);
    }

    private static Map<String, Object> valuesOf(TBase<?, ?> struct, Shape shape) {
        Map<String, Object> values = new HashMap<>();
        for (Field field : shape.fields()) {
            Object value = Structs.getOrDefault(struct, field.id());
            if (value != null) {
                values.put(field.name().replace("_", "").toLowerCase(Locale.ROOT), value);
            }
        }
        return values;
    }

    <T> Optional<T> get(String name, Class<T> type) {
        return Optional.ofNullable(values.get(name)).filter(type::isInstance).map(type::cast);
    }

    boolean isTrue(String name) {
        return get(name, Boolean.class).orElse(false);
    }

    /** A list parameter as strings. Empty if the parameter is not set. */
    List<String> strings(String name) {
        return values.get(name) instanceof List<?> list
                ? list.stream().map(String::valueOf).toList()
                : List.of();
    }
}
