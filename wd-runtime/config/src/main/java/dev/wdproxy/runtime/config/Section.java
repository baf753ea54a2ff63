package dev.wdproxy.runtime.config;

import com.google.common.primitives.Primitives;
import dev.wdproxy.runtime.config.yaml.Entry;
import dev.wdproxy.runtime.config.yaml.Location;
import dev.wdproxy.runtime.config.yaml.Value;
import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.config.Loosening;
import dev.wdproxy.spi.config.Settings;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The entries under one path. It remembers which keys were asked for: those are the valid ones. */
public final class Section implements Settings {
    final Configuration configuration;
    final @Nullable Section parent;
    final List<Entry> entries;
    final int depth;
    final String path;
    final Location at;
    final Map<String, Section> children = new LinkedHashMap<>();
    final Map<Integer, Section> items = new LinkedHashMap<>();
    private final Map<String, DeclaredKey> declared = new LinkedHashMap<>();
    private final Map<String, Object> values = new LinkedHashMap<>();

    Section(
            Configuration configuration,
            @Nullable Section parent,
            List<Entry> entries,
            int depth,
            String path,
            Location at) {
        this.configuration = configuration;
        this.parent = parent;
        this.entries = entries;
        this.depth = depth;
        this.path = path;
        this.at = at;
    }

    public Configuration configuration() {
        return configuration;
    }

    /** The section under a key, which may be dotted or absent. */
    public Section child(String key) {
        Section section = this;
        for (String step : key.split("\\.", -1)) {
            section = section.step(step);
        }
        return section;
    }

    private Section step(String key) {
        return children.computeIfAbsent(Entry.Key.normalize(key), normal -> {
            List<Entry> under = entries.stream()
                    .filter(entry -> entry.path.size() > depth
                            && entry.path.get(depth).normal().equals(normal))
                    .toList();
            Location where = under.isEmpty() ? at : under.get(0).path.get(depth).at();
            return new Section(configuration, this, under, depth + 1, path.isEmpty() ? key : path + "." + key, where);
        });
    }

    /** The entry for this very path, now claimed; of several, the one that outranks the rest. */
    @Nullable
    Entry own() {
        Entry chosen = null;
        for (Entry entry : entries) {
            if (entry.path.size() != depth) {
                continue;
            }
            entry.claimed = true;
            if (chosen != null && chosen.origin == entry.origin) {
                configuration.problems().add(entry.at(), path + ": already given at " + chosen.at());
            } else if (chosen == null || entry.origin.compareTo(chosen.origin) > 0) {
                chosen = entry;
            }
        }
        return chosen;
    }

    List<Entry> deeper() {
        return entries.stream().filter(entry -> entry.path.size() > depth).toList();
    }

    /** Whether keys stand under it, or {@code {}}. */
    public boolean hasKeys() {
        requireNoValue();
        Entry own = own();
        return !deeper().isEmpty() || (own != null && own.value instanceof Value.NoKeys);
    }

    void requireNoValue() {
        Entry own = own();
        if (own != null
                && own.value instanceof Value.Items list
                && !list.items().isEmpty()) {
            reject("expected keys under it, not a list");
        } else if (own != null
                && own.value instanceof Value.Text text
                && !text.text().isBlank()) {
            reject("expected keys under it, not a value");
        }
    }

    /** Whether nothing, or only a null or blank, stands at a key. */
    public boolean lacks(String key) {
        return child(key).isBlank();
    }

    boolean isBlank() {
        return entries.stream()
                .allMatch(entry -> entry.value instanceof Value.Null
                        || (entry.value instanceof Value.Text text
                                && text.text().isBlank()));
    }

    /** The mappings in the list that this is. */
    public List<Section> sections() {
        Entry own = own();
        if (own != null && own.value instanceof Value.Items list) {
            List<Section> sections = new ArrayList<>();
            for (int i = 0; i < list.items().size(); i++) {
                if (list.items().get(i) instanceof Value.Keys keys) {
                    sections.add(item(keys, i));
                } else if (!(list.items().get(i) instanceof Value.Null)) {
                    reject("item " + (i + 1) + " should be keys with values");
                }
            }
            return sections;
        }
        if (!deeper().isEmpty()
                || (own != null
                        && own.value instanceof Value.Text text
                        && !text.text().isBlank())) {
            rejectAll("expected a list, with '- ' before each item");
        }
        return List.of();
    }

    private Section item(Value.Keys keys, int index) {
        return items.computeIfAbsent(
                index,
                unused -> new Section(configuration, this, keys.entries(), 0, path + "[" + index + "]", keys.at()));
    }

    /** A section that holds just one value, such as an item of this list. Its mistakes are reported under a path. */
    Section holding(Value value, String path, Location at) {
        return new Section(configuration, this, List.of(new Entry(List.of(), value, Entry.Origin.FILE)), 0, path, at);
    }

    /** Whether a file or the command line gives it, or a key under it. */
    boolean isWritten() {
        return entries.stream().anyMatch(Entry::isWritten);
    }

    void reject(String reason) {
        configuration.problems().add(at, path.isEmpty() ? reason : path + ": " + reason);
    }

    /** Reports one mistake for all that stands here, in place of one for each key. */
    void rejectAll(String reason) {
        reject(reason);
        discard();
    }

    /** The entries at or under a dotted key that nobody has claimed. Looking does not make the key a valid one. */
    List<Entry> unclaimedUnder(String key) {
        List<String> steps =
                Arrays.stream(key.split("\\.", -1)).map(Entry.Key::normalize).toList();
        return entries.stream()
                .filter(entry -> !entry.claimed && entry.isWritten())
                .filter(entry -> entry.path.stream()
                        .skip(depth)
                        .limit(steps.size())
                        .map(Entry.Key::normal)
                        .toList()
                        .equals(steps))
                .toList();
    }

    boolean wasAskedFor(String key) {
        return declared.keySet().stream().anyMatch(asked -> (asked + ".").startsWith(key + "."));
    }

    /** Takes this section out of the configuration: nothing in it is a mistake any more. */
    void discard() {
        entries.forEach(entry -> entry.claimed = true);
    }

    public Collection<DeclaredKey> declaredKeys() {
        return List.copyOf(declared.values());
    }

    /** What each key that was asked for was read as. */
    public Map<String, Object> values() {
        return Collections.unmodifiableMap(values);
    }

    @Override
    public <T> Optional<T> get(String key, Class<T> type) {
        Optional<T> value = Optional.ofNullable(configuration.mapper().read(child(key), type))
                .map(Primitives.wrap(type)::cast);
        declared.put(key, new DeclaredKey(configuration.asker(), key, type, Optional.empty(), true));
        values.put(key, value);
        return value;
    }

    @Override
    public <T extends Record> T read(Class<T> type) {
        Object record = configuration.mapper().readRecord(this, type);
        for (RecordComponent component : type.getRecordComponents()) {
            DeclaredKey key = DeclaredKey.of(configuration.asker(), "", component);
            declared.put(key.key(), key);
            if (record != null) {
                values.put(key.key(), DeclaredKey.valueOf(component, record));
            }
        }
        if (record == null) {
            throw new Unreadable();
        }
        return type.cast(record);
    }

    @Override
    public void restricts(String key) {
        configuration.restrictions().mark(child(key));
    }

    @Override
    public <T> void compareEdits(String key, T rules, BiFunction<T, T, List<Loosening>> comparison) {
        configuration.restrictions().compare(child(key), rules, comparison);
    }

    @Override
    public void expectDatabase(String key, int item, Collection<Metastore> metastores, String database) {
        configuration
                .expectedDatabases()
                .add(new ExpectedDatabase(
                        configuration.asker(), locate(key, item), key, List.copyOf(metastores), database));
    }

    @Override
    public void show(String key, String value) {
        values.put(key, value);
    }

    @Override
    public void reject(String key, String reason) {
        Section section = child(key);
        configuration.problems().add(section.place(), section.path + ": " + reason);
    }

    @Override
    public String locate(String key) {
        return child(key).place().toString();
    }

    @Override
    public String locate(String key, int item) {
        return place(key, item).toString();
    }

    @Override
    public void reject(String key, int item, String reason) {
        configuration.problems().add(place(key, item), child(key).path + "[" + item + "]: " + reason);
    }

    private Location place(String key, int item) {
        List<Location> places = new ArrayList<>();
        if (child(key).inEffect().map(entry -> entry.value).orElse(null) instanceof Value.Items list) {
            for (Value value : list.items()) {
                if (value instanceof Value.Text text) {
                    places.add(text.at());
                } else if (value instanceof Value.Keys keys) {
                    places.add(keys.at());
                }
            }
        }
        return item < places.size() ? places.get(item) : child(key).place();
    }

    /** Where the value that counts was given, which may be an override. */
    private Location place() {
        return inEffect().map(Entry::at).orElse(at);
    }

    /** As {@link #own}, but it claims nothing. */
    Optional<Entry> inEffect() {
        return entries.stream()
                .filter(entry -> entry.path.size() == depth)
                .max(Comparator.comparing(entry -> entry.origin));
    }

    /** A record could not be made, for reasons that are already among the problems. */
    public static final class Unreadable extends RuntimeException {}
}
