package dev.wdproxy.runtime.config;

import static dev.wdproxy.runtime.config.SectionMapper.isList;
import static dev.wdproxy.runtime.config.SectionMapper.isMap;
import static dev.wdproxy.runtime.config.SectionMapper.isRecord;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.exc.ValueInstantiationException;
import com.fasterxml.jackson.databind.type.CollectionType;
import com.fasterxml.jackson.databind.type.MapType;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import dev.wdproxy.runtime.config.yaml.Entry;
import dev.wdproxy.runtime.config.yaml.Value;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives one of Jackson's deserializers the tokens of a section. They depend on the type: {@code a, b} is two items of a
 * list but one text, and {@code a.b} is one key of a map but two levels of records.
 */
final class SectionDeserializer extends DelegatingDeserializer {
    static final BeanDeserializerModifier MODIFIER = new BeanDeserializerModifier() {
        @Override
        public JsonDeserializer<?> modifyDeserializer(
                DeserializationConfig config, BeanDescription bean, JsonDeserializer<?> standard) {
            return new SectionDeserializer(standard, bean.getType());
        }

        @Override
        public JsonDeserializer<?> modifyCollectionDeserializer(
                DeserializationConfig config, CollectionType type, BeanDescription bean, JsonDeserializer<?> standard) {
            return new SectionDeserializer(standard, type);
        }

        @Override
        public JsonDeserializer<?> modifyMapDeserializer(
                DeserializationConfig config, MapType type, BeanDescription bean, JsonDeserializer<?> standard) {
            return new SectionDeserializer(standard, type);
        }
    };

    private final JavaType type;

    private SectionDeserializer(JsonDeserializer<?> standard, JavaType type) {
        super(standard);
        this.type = type;
    }

    @Override
    protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> standard) {
        return new SectionDeserializer(standard, type);
    }

    @Override
    public @Nullable Object deserialize(JsonParser parser, DeserializationContext context) throws IOException {
        Section section = (Section) parser.getEmbeddedObject();
        int before = section.configuration.problems().count();
        try (TokenBuffer tokens = new TokenBuffer(null, false)) {
            if (!(type.isCollectionLikeType() ? writeItems(section, tokens) : writeKeys(section, tokens))) {
                return null;
            }
            Object value = super.deserialize(tokens.asParserOnFirstToken(), context);
            if (value instanceof Map<?, ?> map && type.isMapLikeType()) {
                map.values().removeIf(Objects::isNull);
                return Collections.unmodifiableMap(map);
            }
            return type.isCollectionLikeType() ? immutable(((Collection<?>) value).stream(), type) : value;
        } catch (ValueInstantiationException e) {
            section.reject(Scalars.reasonOf(e));
        } catch (MismatchedInputException e) {
            // Jackson makes no record if a component is null, and why it is has been reported.
            if (section.configuration.problems().count() == before) {
                throw e;
            }
        }
        return null;
    }

    static Collection<?> immutable(Stream<?> items, JavaType type) {
        List<?> given = items.filter(Objects::nonNull).toList();
        return type.isTypeOrSubTypeOf(Set.class)
                ? Collections.unmodifiableSet(new LinkedHashSet<>(given))
                : List.copyOf(given);
    }

    /** Returns whether there is a list. */
    private boolean writeItems(Section section, TokenBuffer tokens) throws IOException {
        Entry own = section.own();
        if (section.deeper().stream().anyMatch(Entry::isWritten)) {
            section.rejectAll("expected a list, with '- ' before each item");
            return false;
        } else if (own == null || own.value instanceof Value.Null) {
            return false;
        }
        JavaType element = type.getContentType();
        List<Section> items = new ArrayList<>();
        if (isMap(element) || isRecord(element)) {
            items.addAll(section.sections());
        } else if (own.value instanceof Value.Text text) {
            Scalars.split(Objects.toString(Scalar.parse(section, text, String.class), ""))
                    .forEach(part -> items.add(
                            section.holding(new Value.Text(part, true, text.at()), section.path, section.at)));
        } else if (own.value instanceof Value.Items list) {
            for (int i = 0; i < list.items().size(); i++) {
                Value item = list.items().get(i);
                if (item instanceof Value.Items && isList(element)) {
                    // Listed under its parent, so that unknown keys within it are found.
                    items.add(section.items.computeIfAbsent(
                            i, index -> section.holding(item, section.path + "[" + index + "]", section.at)));
                } else if (item instanceof Value.Text) {
                    items.add(section.holding(item, section.path, section.at));
                } else if (!(item instanceof Value.Null)) {
                    section.reject("each item should be a " + (isList(element) ? "list" : "single value"));
                }
            }
        }
        tokens.writeStartArray();
        for (Section item : items) {
            tokens.writeEmbeddedObject(item);
        }
        tokens.writeEndArray();
        return true;
    }

    /** Returns whether there is a record or a map. */
    private boolean writeKeys(Section section, TokenBuffer tokens) throws IOException {
        if (type.isMapLikeType() && !section.hasKeys()) {
            return false;
        }
        tokens.writeStartObject();
        for (Map.Entry<String, Section> key : keys(section)) {
            tokens.writeFieldName(key.getKey());
            tokens.writeEmbeddedObject(key.getValue());
        }
        tokens.writeEndObject();
        return true;
    }

    private List<Map.Entry<String, Section>> keys(Section section) {
        List<Map.Entry<String, Section>> keys = new ArrayList<>();
        if (!type.isMapLikeType()) {
            for (RecordComponent component : type.getRawClass().getRecordComponents()) {
                keys.add(Map.entry(component.getName(), section.child(DeclaredKey.keyOf(component))));
            }
        } else if (!Scalars.isScalar(type.getContentType().getRawClass())) {
            section.deeper().stream()
                    .map(entry -> entry.path.get(section.depth).written())
                    .distinct()
                    .filter(key -> !isRecord(type.getContentType())
                            || section.child(key).hasKeys())
                    .forEach(key -> keys.add(Map.entry(key, section.child(key))));
        } else {
            // A map of single values keeps its keys as they were written, dots and all. The last value of a key wins.
            Map<String, Entry> seen = new HashMap<>();
            for (Entry entry : section.deeper()) {
                entry.claimed = true;
                String key = entry.written(section.depth);
                Entry earlier = seen.put(key, entry);
                Value value = entry.value instanceof Value.Text text && !text.literal()
                        ? new Value.Text(
                                section.configuration.placeholders().expand(text.text(), true), true, text.at())
                        : entry.value;
                Section item = section.holding(value, section.path + "." + key, entry.at());
                if (earlier != null && earlier.origin == entry.origin) {
                    item.reject("already given at " + earlier.at());
                } else if (value instanceof Value.Text || value instanceof Value.Items) {
                    keys.add(Map.entry(key, item));
                }
            }
        }
        return keys;
    }

    /** Reads a section that holds a single value. */
    static final class Scalar extends JsonDeserializer<Object> {
        private final Class<?> type;

        Scalar(Class<?> type) {
            this.type = type;
        }

        @Override
        public @Nullable Object deserialize(JsonParser parser, DeserializationContext context) throws IOException {
            Section section = (Section) parser.getEmbeddedObject();
            Entry own = section.own();
            if (own != null && own.value instanceof Value.Text text) {
                return parse(section, text, type);
            }
            if ((own != null && own.value instanceof Value.Items)
                    || section.deeper().stream().anyMatch(Entry::isWritten)) {
                section.rejectAll("expected a single value");
            }
            return null;
        }

        private static @Nullable Object parse(Section section, Value.Text value, Class<?> type) {
            try {
                String text = value.literal()
                        ? value.text()
                        : section.configuration.placeholders().expand(value.text(), false);
                return text.isBlank() && !type.isAssignableFrom(String.class) ? null : Scalars.parse(text, type);
            } catch (IllegalArgumentException e) {
                section.configuration.problems().add(value.at(), section.path + ": " + e.getMessage());
                return null;
            }
        }
    }
}
