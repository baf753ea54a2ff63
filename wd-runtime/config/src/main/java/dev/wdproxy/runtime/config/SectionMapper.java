package dev.wdproxy.runtime.config;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.deser.BeanDeserializerFactory;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedClass;
import com.fasterxml.jackson.databind.introspect.AnnotatedParameter;
import com.fasterxml.jackson.databind.introspect.NopAnnotationIntrospector;
import com.fasterxml.jackson.databind.module.SimpleAbstractTypeResolver;
import dev.wdproxy.spi.config.Default;
import dev.wdproxy.spi.config.NotEmpty;
import dev.wdproxy.spi.config.Restricts;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.RecordComponent;
import java.net.URL;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Binds sections to types with Jackson. Each value reaches Jackson as an embedded {@link Section}, so a mistake is
 * reported at its line and binding goes on. A null result means absent, or mistaken and reported.
 *
 * <p>Jackson caches the classes that it has seen, so each configuration has its own mapper.
 */
final class SectionMapper {
    private final Databind jackson = new Databind(
            new Introspector(),
            BeanDeserializerFactory.instance
                    .withAbstractTypeResolver(
                            new SimpleAbstractTypeResolver().addMapping(Set.class, LinkedHashSet.class))
                    .withDeserializerModifier(SectionDeserializer.MODIFIER));

    @Nullable
    Object read(Section section, Class<?> type) {
        return read(section, jackson.typeOf(type));
    }

    private @Nullable Object read(Section section, JavaType type) {
        requireSupported(type);
        return isRecord(type) && !section.hasKeys() ? null : bind(section, type);
    }

    /** Unlike {@link #read}, it makes a record of defaults where no key is given. */
    @Nullable
    Object readRecord(Section section, Class<?> type) {
        return bind(section, jackson.typeOf(type));
    }

    private @Nullable Object bind(Section section, JavaType type) {
        try {
            return jackson.read(section, type);
        } catch (IOException e) {
            throw new UncheckedIOException(type.getRawClass().getName() + " cannot be bound", e);
        }
    }

    static boolean isRecord(JavaType type) {
        return type.isRecordType() && !Scalars.isScalar(type.getRawClass());
    }

    /** Unlike Jackson's own test, it is false for a plugin's class that has a parser and is also a collection. */
    static boolean isList(JavaType type) {
        return type.hasRawClass(List.class) || type.hasRawClass(Set.class);
    }

    static boolean isMap(JavaType type) {
        return type.hasRawClass(Map.class);
    }

    /** Jackson can do more than is safe here, such as load a {@code Class} by its name. */
    private static void requireSupported(JavaType type) {
        if (type.hasRawClass(Set.class) && type.getContentType().hasRawClass(URL.class)) {
            throw new IllegalArgumentException(
                    "a Set<URL> would look up hosts, and merge those that share an address; use URI");
        } else if (isList(type)
                || (isMap(type) && type.getKeyType().getRawClass().isAssignableFrom(String.class))) {
            requireSupported(type.getContentType());
        } else if (!type.isRecordType() && !Scalars.isScalar(type.getRawClass())) {
            throw new IllegalArgumentException(type.toCanonical()
                    + " cannot be the type of a key; use a record, or a class with a static parse(String)");
        }
    }

    /** Takes the place of Jackson's annotations, which a plugin's class loader does not share. */
    private final class Introspector extends NopAnnotationIntrospector {
        @Override
        public @Nullable Object findDeserializer(Annotated target) {
            if (target instanceof AnnotatedParameter parameter) {
                return new Component(
                        parameter.getDeclaringClass().getRecordComponents()[parameter.getIndex()], target.getType());
            }
            return target instanceof AnnotatedClass && Scalars.isScalar(target.getRawType())
                    ? new SectionDeserializer.Scalar(target.getRawType())
                    : null;
        }
    }

    /** Applies {@link Default}, {@link NotEmpty} and {@link Restricts} to a record's component. */
    private final class Component extends JsonDeserializer<Object> {
        private final RecordComponent component;
        private final JavaType type;

        Component(RecordComponent component, JavaType type) {
            this.component = component;
            this.type = type;
        }

        @Override
        public @Nullable Object deserialize(JsonParser parser, DeserializationContext context) throws IOException {
            Section section = (Section) parser.getEmbeddedObject();
            Problems problems = section.configuration.problems();
            int before = problems.count();
            Object value = type.hasRawClass(Optional.class)
                    ? Optional.ofNullable(read(section, type.containedTypeOrUnknown(0)))
                    : read(section, type);
            if (value == null && isRecord(type)) {
                // A mistaken record takes its defaults, so that the other keys still get checked.
                value = bind(problems.count() > before ? new Configuration(Sources.of()).root() : section, type);
            } else if (value == null) {
                value = fallback();
                if (value == null && problems.count() == before) {
                    section.reject("is required");
                }
            }
            if (problems.count() > before) {
                return value;
            }
            if (component.isAnnotationPresent(NotEmpty.class) && section.isWritten() && isEmpty(value)) {
                section.reject("is empty; give it a value, or leave the key out");
            } else if (component.isAnnotationPresent(Restricts.class)) {
                Object fallback = component.isAnnotationPresent(Default.class) ? fallback() : null;
                section.configuration.restrictions().mark(section, component, value, fallback);
            }
            return value;
        }

        private @Nullable Object fallback() {
            Default given = component.getAnnotation(Default.class);
            if (isList(type)) {
                Class<?> item = type.getContentType().getRawClass();
                return SectionDeserializer.immutable(
                        Scalars.split(given == null ? "" : given.value()).map(text -> Scalars.parse(text, item)), type);
            } else if (given != null && !type.hasRawClass(Optional.class)) {
                return Scalars.parse(given.value(), type.getRawClass());
            }
            return isMap(type) ? Map.of() : null;
        }

        private static boolean isEmpty(@Nullable Object value) {
            return value instanceof Optional<?> optional
                    ? optional.map(Component::isEmpty).orElse(true)
                    : value instanceof Collection<?> items && items.isEmpty();
        }
    }
}
