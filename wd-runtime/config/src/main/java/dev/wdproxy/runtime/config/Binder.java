package dev.wdproxy.runtime.config;

import com.google.common.base.CaseFormat;
import dev.wdproxy.spi.config.Default;
import dev.wdproxy.spi.config.NotEmpty;
import dev.wdproxy.spi.config.Restricts;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes typed values of sections. Null means absent, or mistaken and reported. */
public final class Binder {
    private Binder() {}

    /** The key of a record's component. */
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

    static @Nullable Object bind(Section section, Type type) {
        Class<?> raw = rawType(type);
        if (raw == List.class || raw == Set.class) {
            List<Object> items = bindList(section, argument(type, 0));
            return items == null ? null : collection(raw, items);
        }
        if (raw == Map.class) {
            return bindMap(section, argument(type, 1));
        }
        if (!Scalars.isScalar(raw)) {
            return section.hasKeys() ? bindRecord(section, raw) : null;
        }
        Entry own = section.own();
        if (own != null && own.value instanceof Value.Text text) {
            return scalar(section, text, raw, false);
        }
        if ((own != null && own.value instanceof Value.Items)
                || section.deeper().stream().anyMatch(Binder::isWritten)) {
            section.rejectAll("expected a single value");
        }
        return null;
    }

    private static boolean isWritten(Entry entry) {
        return entry.origin != Entry.Origin.SYSTEM_PROPERTY;
    }

    static @Nullable Object bindRecord(Section section, Class<?> type) {
        RecordComponent[] components = type.getRecordComponents();
        if (components == null) {
            throw new IllegalArgumentException(type.getName() + " is no record, and has no static parse(String)");
        }
        @Nullable Object[] values = new Object[components.length];
        for (int i = 0; i < components.length; i++) {
            Section child = section.child(keyOf(components[i]));
            int problemsBefore = section.configuration.problems().count();
            values[i] = bindComponent(child, components[i]);
            if (components[i].isAnnotationPresent(NotEmpty.class)
                    && section.configuration.problems().count() == problemsBefore
                    && child.entries.stream().anyMatch(Binder::isWritten)
                    && isEmpty(values[i])) {
                child.reject("is empty; give it a value, or leave the key out");
            }
            if (components[i].isAnnotationPresent(Restricts.class)
                    && section.configuration.problems().count() == problemsBefore) {
                Object fallback = components[i].isAnnotationPresent(Default.class) ? defaultOf(components[i]) : null;
                section.configuration.restrictions().mark(child, components[i], values[i], fallback);
            }
        }
        if (Arrays.asList(values).contains(null)) {
            return null;
        }
        try {
            Constructor<?> constructor = type.getDeclaredConstructor(
                    Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
            constructor.setAccessible(true);
            return constructor.newInstance(values);
        } catch (InvocationTargetException e) {
            section.reject(Scalars.reasonOf(e));
            return null;
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException(type.getName() + " cannot be made", e);
        }
    }

    private static boolean isEmpty(@Nullable Object value) {
        return value instanceof Optional<?> optional
                ? optional.map(Binder::isEmpty).orElse(true)
                : value instanceof Collection<?> items && items.isEmpty();
    }

    private static @Nullable Object bindComponent(Section section, RecordComponent component) {
        Type type = component.getGenericType();
        Class<?> raw = component.getType();
        if (raw == Optional.class) {
            return Optional.ofNullable(bind(section, argument(type, 0)));
        }
        int problemsBefore = section.configuration.problems().count();
        Object value = bind(section, type);
        if (value != null) {
            return value;
        }
        Object fallback = defaultOf(component);
        if (fallback != null) {
            return fallback;
        }
        boolean reported = section.configuration.problems().count() > problemsBefore;
        if (!Scalars.isScalar(raw)) {
            // A mistaken record reads as an absent one, with its defaults, so that the other keys still get checked.
            return bindRecord(reported ? section.emptied() : section, raw);
        }
        if (!reported) {
            section.reject("is required");
        }
        return null;
    }

    private static @Nullable Object defaultOf(RecordComponent component) {
        Class<?> raw = component.getType();
        Default fallback = component.getAnnotation(Default.class);
        if (raw == List.class || raw == Set.class) {
            Class<?> element = rawType(argument(component.getGenericType(), 0));
            List<String> texts = fallback == null ? List.of() : commaSeparated(fallback.value());
            return collection(
                    raw,
                    texts.stream().map(text -> Scalars.parse(text, element)).toList());
        } else if (fallback != null && raw != Optional.class) {
            return Scalars.parse(fallback.value(), raw);
        }
        return raw == Map.class ? Map.of() : null;
    }

    private static @Nullable List<Object> bindList(Section section, Type element) {
        Entry own = section.own();
        Class<?> raw = rawType(element);
        if (section.deeper().stream().anyMatch(Binder::isWritten)) {
            section.rejectAll("expected a list, with '- ' before each item");
            return null;
        }
        if (own == null || own.value instanceof Value.Null) {
            return null;
        }
        List<@Nullable Object> items = new ArrayList<>();
        if (!Scalars.isScalar(raw)) {
            section.sections().forEach(item -> items.add(bindRecord(item, raw)));
        } else if (own.value instanceof Value.Text text) {
            String whole = (String) scalar(section, text, String.class, false);
            for (String part : commaSeparated(whole == null ? "" : whole)) {
                items.add(scalar(section, new Value.Text(part, true, text.at()), raw, false));
            }
        } else if (own.value instanceof Value.Items list) {
            for (Value item : list.items()) {
                if (item instanceof Value.Text text) {
                    items.add(scalar(section, text, raw, false));
                } else if (!(item instanceof Value.Null)) {
                    section.reject("each item should be a single value");
                }
            }
        }
        items.removeIf(item -> item == null);
        return List.copyOf(items);
    }

    /** A map of scalars keeps its keys as they were written, dots and all. */
    private static @Nullable Map<String, Object> bindMap(Section section, Type valueType) {
        if (!section.hasKeys()) {
            return null;
        }
        Class<?> raw = rawType(valueType);
        Map<String, Object> map = new LinkedHashMap<>();
        Map<String, Entry> seen = new HashMap<>();
        for (Entry entry : section.deeper()) {
            if (!Scalars.isScalar(raw)) {
                Entry.Key key = entry.path.get(section.depth);
                map.computeIfAbsent(key.written(), name -> bind(section.child(name), valueType));
                continue;
            }
            entry.claimed = true;
            String key = entry.written(section.depth);
            Entry earlier = seen.put(key, entry);
            Section place =
                    new Section(section.configuration, section, List.of(), 0, section.path + "." + key, entry.at());
            if (earlier != null && earlier.origin == entry.origin) {
                place.reject("already given at " + earlier.at());
            } else if (entry.value instanceof Value.Text text) {
                map.compute(key, (name, old) -> scalar(place, text, raw, true));
            } else if (entry.value instanceof Value.Items) {
                place.reject("expected a single value");
            }
        }
        return Collections.unmodifiableMap(map);
    }

    private static @Nullable Object scalar(Section section, Value.Text value, Class<?> type, boolean inMap) {
        try {
            String text = value.literal()
                    ? value.text()
                    : section.configuration.placeholders().expand(value.text(), inMap);
            return text.isBlank() && type != String.class ? null : Scalars.parse(text, type);
        } catch (IllegalArgumentException e) {
            section.configuration.problems().add(value.at(), section.path + ": " + e.getMessage());
            return null;
        }
    }

    private static List<String> commaSeparated(String text) {
        return Arrays.stream(text.split(",", -1))
                .map(String::strip)
                .filter(part -> !part.isEmpty())
                .toList();
    }

    private static Object collection(Class<?> type, List<?> items) {
        return type == Set.class ? Collections.unmodifiableSet(new LinkedHashSet<>(items)) : items;
    }

    private static Class<?> rawType(Type type) {
        return (Class<?>) (type instanceof ParameterizedType generic ? generic.getRawType() : type);
    }

    private static Type argument(Type type, int index) {
        return type instanceof ParameterizedType generic ? generic.getActualTypeArguments()[index] : String.class;
    }
}
