package dev.wdproxy.runtime.config;

import dev.wdproxy.spi.config.Default;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A key that somebody has asked for.
 *
 * @param owner a plugin's name, or {@link #RUNTIME}
 * @param fallback its {@link Default}; empty if it has none
 */
public record DeclaredKey(String owner, String key, Type type, Optional<String> fallback) {
    public static final String RUNTIME = "runtime";

    static DeclaredKey of(String owner, String prefix, RecordComponent component) {
        Optional<String> fallback =
                Optional.ofNullable(component.getAnnotation(Default.class)).map(Default::value);
        return new DeclaredKey(owner, prefix + Binder.keyOf(component), component.getGenericType(), fallback);
    }

    public static String keyOf(RecordComponent component) {
        return Binder.keyOf(component);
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
