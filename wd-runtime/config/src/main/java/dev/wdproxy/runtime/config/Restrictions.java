package dev.wdproxy.runtime.config;

import dev.wdproxy.runtime.config.yaml.Entry;
import dev.wdproxy.runtime.config.yaml.Value;
import dev.wdproxy.spi.config.Loosening;
import dev.wdproxy.spi.config.Restricts;
import dev.wdproxy.spi.naming.Names;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The keys of one configuration that restrict, as their owners have declared them. */
public final class Restrictions {
    private final Map<KeyPath, Restriction> restrictions = new LinkedHashMap<>();
    private final Map<KeyPath, Comparison> comparisons = new LinkedHashMap<>();
    private final Map<Section, MetastoreEntry> metastores = new LinkedHashMap<>();

    Restrictions() {}

    void add(MetastoreEntry metastore) {
        metastores.put(metastore.section(), metastore);
    }

    /** A record's component that has {@link Restricts}. */
    void mark(Section section, RecordComponent component, @Nullable Object bound, @Nullable Object fallback) {
        Restricts restricts = component.getAnnotation(Restricts.class);
        // Where [] and absence differ, null could be meant as either.
        boolean isNullAmbiguous = fallback instanceof Collection<?>
                || (component.getGenericType() instanceof ParameterizedType type
                        && type.getRawType() == Optional.class
                        && type.getActualTypeArguments()[0] instanceof ParameterizedType list
                        && list.getActualTypeArguments()[0] instanceof Class<?> item
                        && Scalars.isScalar(item));
        if (!requireValue(section, restricts.hint(), isNullAmbiguous)
                || bound == null
                || bound.equals(Optional.empty())) {
            return;
        }
        RestrictionValue limit = RestrictionValue.of(bound, restricts.eachItem());
        // With no default, such a list reads the same when it is empty as when it is absent.
        boolean isAsAbsent = fallback == null && bound instanceof Collection<?> items && items.isEmpty();
        boolean isHarmless = isAsAbsent
                || (fallback != null
                        && RestrictionValue.of(fallback, restricts.eachItem()).isWithin(limit))
                || Arrays.stream(restricts.unless()).anyMatch(limit.value().toString()::equalsIgnoreCase);
        put(section, isAsAbsent ? null : limit, isHarmless);
    }

    void mark(Section section) {
        if (requireValue(section, "give it one, or leave the key out", false) && !section.isBlank()) {
            Value value = section.inEffect().map(entry -> entry.value).orElse(null);
            put(
                    section,
                    value instanceof Value.Text text
                            ? new RestrictionValue(text.text(), false)
                            : RestrictionValue.PRESENT,
                    false);
        }
    }

    private void put(Section section, @Nullable RestrictionValue limit, boolean isHarmless) {
        KeyPath path = pathOf(section);
        // A key within a list cannot be looked up, so it counts as deleted unless it is marked again.
        Function<Section, Change> change = level ->
                path.key().contains("[") || level.child(path.key()).isBlank() ? Change.DELETED : Change.CHANGED;
        restrictions.put(path, new Restriction(path.key(), limit, isHarmless, filesOf(section.entries), change));
    }

    /** One of Hive's settings, whose name has several spellings. */
    void markSetting(Section all, String name, String written, String value, List<Entry> given) {
        KeyPath path = pathOf(all);
        Function<Section, Change> change = level -> {
            List<String> now = HiveSettingsSection.textsOf(level.child(path.key()), name);
            if (now.isEmpty()) {
                return Change.DELETED;
            }
            return now.equals(HiveSettingsSection.textsOf(all, name)) ? Change.UNUSED : Change.CHANGED;
        };
        restrictions.put(
                new KeyPath(path.level(), path.key() + "." + name),
                new Restriction(written, new RestrictionValue(value, false), false, filesOf(given), change));
    }

    @SuppressWarnings("unchecked") // The same plugin declares the same key in every configuration.
    <T> void compare(Section section, T rules, BiFunction<T, T, List<Loosening>> comparison) {
        comparisons.put(
                pathOf(section),
                new Comparison(
                        rules, (BiFunction<Object, Object, List<Loosening>>) comparison, filesOf(section.entries)));
    }

    /** Rejects a key that is written with no value. Returns whether it has one. */
    private static boolean requireValue(Section section, String hint, boolean isNullAmbiguous) {
        if (section.entries.isEmpty()) {
            return false;
        }
        if (!section.entries.stream().map(entry -> entry.value).allMatch(Restrictions::isNothing)) {
            return true;
        }
        boolean isSpelledOut = section.entries.stream()
                .allMatch(entry -> entry.value instanceof Value.Null none && none.isSpelledOut());
        // In the admin API's JSON, as in Waggle Dance's, null is how a key is left out.
        Section top = section;
        while (top.parent != null) {
            top = top.parent;
        }
        if (top == section.configuration.root() && (isNullAmbiguous || !isSpelledOut)) {
            section.reject("has no value; " + hint);
        }
        return false;
    }

    private static boolean isNothing(Value value) {
        return value instanceof Value.Null
                || (value instanceof Value.Items list
                        && !list.items().isEmpty()
                        && list.items().stream().allMatch(Value.Null.class::isInstance));
    }

    private KeyPath pathOf(Section section) {
        Section level = section;
        while (level.parent != null && !metastores.containsKey(level)) {
            level = level.parent;
        }
        return new KeyPath(level, section.path.substring(level.path.isEmpty() ? 0 : level.path.length() + 1));
    }

    private static Set<String> filesOf(List<Entry> entries) {
        return entries.stream().map(entry -> entry.at().source()).collect(Collectors.toSet());
    }

    /** Whether any key in this file restricts. */
    public boolean anyIn(String file) {
        return restrictions.values().stream()
                .anyMatch(mark -> !mark.isHarmless() && mark.files().contains(file));
    }

    /** Everything that a later configuration loosens. Keys that were deleted with their whole metastore do not count. */
    public List<Found> loosenedIn(Configuration later) {
        Restrictions next = later.restrictions();
        Map<Section, Optional<Section>> levels = new HashMap<>();
        List<Found> found = new ArrayList<>();
        Map<KeyPath, Comparison> compared = new HashMap<>();
        comparisons.forEach((path, before) -> levels.computeIfAbsent(path.level(), level -> levelIn(later, level))
                .map(level -> next.comparisons.get(new KeyPath(level, path.key())))
                .ifPresent(after -> {
                    compared.put(path, after);
                    found.addAll(at(path, before.files(), after.judge().apply(before.rules(), after.rules())));
                }));
        restrictions.forEach((path, before) -> levels.computeIfAbsent(path.level(), level -> levelIn(later, level))
                .filter(level -> !compared.containsKey(path))
                .ifPresent(level -> found.addAll(at(
                        path,
                        before.files(),
                        before.changedTo(next.restrictions.get(new KeyPath(level, path.key())), level)))));
        return found;
    }

    /** The root, or a metastore's entry by its name. A renamed entry is found by its URIs. */
    private Optional<Section> levelIn(Configuration later, Section level) {
        MetastoreEntry entry = metastores.get(level);
        if (entry == null) {
            return Optional.of(later.root());
        }
        Collection<MetastoreEntry> others = later.restrictions().metastores.values();
        return others.stream()
                .filter(other -> other.name().equalsIgnoreCase(entry.name()))
                .findFirst()
                .or(() -> others.stream()
                        .filter(other ->
                                other.uris().isPresent() && other.uris().equals(entry.uris()))
                        .filter(other -> metastores.values().stream()
                                .noneMatch(known -> known.name().equalsIgnoreCase(other.name())))
                        .findFirst())
                .map(MetastoreEntry::section);
    }

    private List<Found> at(KeyPath path, Set<String> files, List<Loosening> loosenings) {
        MetastoreEntry entry = metastores.get(path.level());
        String suffix = entry == null ? "" : " of metastore " + Names.quoted(entry.name());
        return loosenings.stream()
                .map(loosening -> new Found(loosening.text() + suffix, loosening.isDeletion(), files))
                .toList();
    }

    /** A loosening, and the files in which its key stood. */
    public record Found(String text, boolean isDeletion, Set<String> files) {}

    /** A key, under the root or under a metastore's entry. */
    private record KeyPath(Section level, String key) {}

    private record Comparison(Object rules, BiFunction<Object, Object, List<Loosening>> judge, Set<String> files) {}

    /** What has become of a key that no longer restricts. */
    private enum Change {
        DELETED,
        CHANGED,
        /** It is unchanged but no longer used, like a truststore after the last metastore with TLS is deleted. */
        UNUSED
    }

    /** Its limit is null for an empty list that means "any". */
    private record Restriction(
            String key,
            @Nullable RestrictionValue limit,
            boolean isHarmless,
            Set<String> files,
            Function<Section, Change> change) {
        List<Loosening> changedTo(@Nullable Restriction later, Section level) {
            if (limit == null) {
                return List.of();
            } else if (later != null && later.limit != null) {
                return limit.changedTo(later.limit, key);
            } else if (isHarmless) {
                return List.of();
            }
            return switch (later == null ? change.apply(level) : Change.DELETED) {
                case DELETED -> List.of(Loosening.deletion("deletes " + key));
                case CHANGED -> List.of(Loosening.grant("turns off " + key));
                case UNUSED -> List.of();
            };
        }
    }
}
