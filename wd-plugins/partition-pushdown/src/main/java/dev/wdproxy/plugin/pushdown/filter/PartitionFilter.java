package dev.wdproxy.plugin.pushdown.filter;

import dev.wdproxy.spi.operation.ClientGeneration;
import dev.wdproxy.spi.partition.PartitionKey;
import dev.wdproxy.spi.partition.PartitionName;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** A filter, bound to a table's keys and split into the part that any metastore takes and the whole. */
public final class PartitionFilter {
    static final int MAX_LENGTH = 1 << 20;
    static final long MAX_COMPARISONS = 50_000_000;

    /** What a name has for an empty value, whatever the metastore calls its default partition. */
    static final String UNNAMED = "__HIVE_DEFAULT_PARTITION__";

    private final List<PartitionKey> keys;
    private final String defaultName;
    private final Condition.Junction condition;
    private final PushedPart pushed;

    /**
     * @param filters all of them must hold
     * @param defaultName what stands for NULL in a partition's name
     */
    public PartitionFilter(List<String> filters, List<PartitionKey> keys, String defaultName, ClientGeneration client)
            throws InexactException {
        if (filters.stream().mapToLong(String::length).sum() > MAX_LENGTH) {
            throw new InexactException("it is longer than " + MAX_LENGTH + " characters");
        }
        this.keys = keys;
        this.defaultName = defaultName;
        List<Condition> parts = new ArrayList<>();
        for (String filter : filters) {
            parts.add(new ConditionBuilder(keys, defaultName, client).build(filter));
        }
        condition = new Condition.Junction(true, parts).flattened();
        pushed = new PushedPart(keys, condition.parts());
    }

    public PushedPart pushed() {
        return pushed;
    }

    /**
     * The first names that pass the whole filter, in their order. Among them, and beyond the limit's count, are the
     * {@link #isAmbiguous ambiguous} ones that might.
     */
    public List<String> select(List<String> names, long limit) throws InexactException {
        requireAffordable(names.size());
        List<String> matches = new ArrayList<>();
        long certain = 0;
        for (int i = 0; i < names.size() && certain < limit; i++) {
            String name = names.get(i);
            PartitionName parsed = new PartitionName(name, keys, defaultName);
            if (isAmbiguous(name)) {
                if (condition.mayPass(parsed, emptied(name, key -> UNNAMED.equals(parsed.text(key))))) {
                    matches.add(name);
                }
            } else if (condition.test(parsed)) {
                matches.add(name);
                certain++;
            }
        }
        return matches;
    }

    public void requireAffordable(long partitions) throws InexactException {
        if (condition.cost() * partitions > MAX_COMPARISONS) {
            throw new InexactException(
                    "testing " + partitions + " partitions would take over " + MAX_COMPARISONS + " comparisons");
        }
    }

    /** Whether a partition with an empty value could have this name, perhaps beside one without. */
    public boolean isAmbiguous(String name) {
        return name.contains(UNNAMED) && valuesOf(name).contains(UNNAMED);
    }

    /** Whether the partition of that name passes, given the values that it really has. */
    public boolean passes(String name, List<String> values) throws InexactException {
        return condition.test(emptied(name, key -> values.get(key.index()).isEmpty()));
    }

    /** Only a text can be empty. For any other key, both spellings are the default partition. */
    private PartitionName emptied(String name, Predicate<PartitionKey> isEmpty) {
        String[] parts = name.split("/", -1);
        for (PartitionKey key : keys) {
            if (key.isText() && parts.length == keys.size() && isEmpty.test(key)) {
                parts[key.index()] = "=";
            }
        }
        return new PartitionName(String.join("/", parts), keys, defaultName);
    }

    /** A partition's values as {@link #valuesOf} reads them from its name. */
    public static List<String> asNamed(List<String> values) {
        return values.stream().map(value -> value.isEmpty() ? UNNAMED : value).toList();
    }

    /** The unescaped values in a name. */
    public List<String> valuesOf(String name) {
        PartitionName parsed = new PartitionName(name, keys, defaultName);
        return keys.stream().map(key -> String.valueOf(parsed.text(key))).toList();
    }
}
