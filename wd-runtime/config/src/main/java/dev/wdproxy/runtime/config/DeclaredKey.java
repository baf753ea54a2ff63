package dev.wdproxy.runtime.config;

import com.google.common.base.CaseFormat;
import dev.wdproxy.spi.config.Default;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A key that the runtime or a plugin reads.
 *
 * @param owner a plugin's name, or {@link #RUNTIME}
 * @param fallback its {@link Default}; empty if it has none
 * @param isOptional whether its owner gets an {@code Optional}, and so can tell an empty value from an absent key
 */
public record DeclaredKey(String owner, String key, Type type, Optional<String> fallback, boolean isOptional) {
    public static final String RUNTIME = "runtime";

    static DeclaredKey of(String owner, String prefix, RecordComponent component) {
        Optional<String> fallback =
                Optional.ofNullable(component.getAnnotation(Default.class)).map(Default::value);
        return new DeclaredKey(
                owner,
                prefix + keyOf(component),
                component.getGenericType(),
                fallback,
                component.getType() == Optional.class);
    }

    /** The key of a record's component: {@code max-size} for {@code maxSize}. */
    public static String keyOf(RecordComponent component) {
        return CaseFormat.LOWER_CAMEL.to(CaseFormat.LOWER_HYPHEN, component.getName());
    }

    public static Object valueOf(RecordComponent component, Object record) {
        try {
            component.getAccessor().setAccessible(true);
            return component.getAccessor().invoke(record);
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException(component + " cannot be read", e);
        }
    }

    /** The keys that hold values: this one, or all those within it if it is a record or a list of them. */
    public Stream<DeclaredKey> leaves() {
        Type inner = type;
        String prefix = key;
        while (inner instanceof ParameterizedType generic
                && !generic.getRawType().equals(Map.class)) {
            prefix += generic.getRawType().equals(Optional.class) ? "" : "[]";
            inner = generic.getActualTypeArguments()[0];
        }
        if (inner instanceof Class<?> record && record.isRecord() && !Scalars.isScalar(record)) {
            String within = prefix + ".";
            return Arrays.stream(record.getRecordComponents())
                    .flatMap(component -> of(owner, within, component).leaves());
        }
        return Stream.of(this);
    }
}
