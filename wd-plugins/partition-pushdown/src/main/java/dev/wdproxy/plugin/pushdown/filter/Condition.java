package dev.wdproxy.plugin.pushdown.filter;

import dev.wdproxy.spi.naming.Names;
import dev.wdproxy.spi.partition.PartitionKey;
import dev.wdproxy.spi.partition.PartitionName;
import dev.wdproxy.support.filter.LikePattern;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** A test of one partition. The language negates only at the leaves, so NULL can count as no. */
sealed interface Condition {
    boolean test(PartitionName name) throws InexactException;

    /** Whether it could pass if each key had its value in either of two spellings of a name. */
    default boolean mayPass(PartitionName one, PartitionName other) throws InexactException {
        return test(one) || test(other);
    }

    /** About how many comparisons one test takes at most. */
    default long cost() {
        return 1;
    }

    /** Null for NULL. A metastore compares the default partition of a text key by its name. */
    private static @Nullable Object valueOf(PartitionName name, PartitionKey key) throws InexactException {
        if (!key.isText() && name.isDefault(key)) {
            return null;
        }
        String text = name.text(key);
        Object value = text != null && key.isText() ? key.convert(text) : name.value(key);
        if (value == null) {
            throw new InexactException("a value of key " + Names.quoted(key.name()) + " is not of its type");
        }
        return value;
    }

    /** Its predicate is given the sign of the value compared with the constant. */
    record Comparison(PartitionKey key, IntPredicate accepts, Object constant) implements Condition {
        @Override
        public boolean test(PartitionName name) throws InexactException {
            Object value = valueOf(name, key);
            return value != null && accepts.test(key.compare(value, constant));
        }
    }

    /** IN or an equality, or the opposite of one. The set is ordered by the key, so that 7 and 007 are one value. */
    record OneOf(PartitionKey key, Set<Object> constants, boolean wanted) implements Condition {
        static OneOf none(PartitionKey key, boolean wanted) {
            return new OneOf(key, new TreeSet<>(key::compare), wanted);
        }

        @Override
        public boolean test(PartitionName name) throws InexactException {
            Object value = valueOf(name, key);
            // An empty value is found by the text in its name too.
            boolean isNamed = key.isText() && "".equals(name.text(key)) && constants.contains(PartitionFilter.UNNAMED);
            return value != null && (isNamed || constants.contains(value)) == wanted;
        }
    }

    record IsNull(PartitionKey key, boolean wanted) implements Condition {
        @Override
        public boolean test(PartitionName name) {
            return name.isDefault(key) == wanted;
        }
    }

    record Like(PartitionKey key, LikePattern pattern) implements Condition {
        @Override
        public boolean test(PartitionName name) throws InexactException {
            return valueOf(name, key) instanceof String text && pattern.matches(text);
        }

        @Override
        public long cost() {
            return 1L + pattern.length();
        }
    }

    /** AND or OR. */
    record Junction(boolean needsAll, List<Condition> parts) implements Condition {
        @Override
        public boolean test(PartitionName name) throws InexactException {
            for (Condition part : parts) {
                if (part.test(name) != needsAll) {
                    return !needsAll;
                }
            }
            return needsAll;
        }

        @Override
        public boolean mayPass(PartitionName one, PartitionName other) throws InexactException {
            for (Condition part : parts) {
                if (part.mayPass(one, other) != needsAll) {
                    return !needsAll;
                }
            }
            return needsAll;
        }

        @Override
        public long cost() {
            long cost = 0;
            for (Condition part : parts) {
                cost += part.cost();
            }
            return cost;
        }

        /** The same without needless brackets. Spark writes IN as a chain of ORs, which becomes one look-up again. */
        Junction flattened() {
            Junction flat = new Junction(needsAll, new ArrayList<>());
            flat.absorb(this, new HashMap<>());
            return flat;
        }

        private void absorb(Condition part, Map<PartitionKey, OneOf> sets) {
            if (part instanceof Junction inner && inner.needsAll == needsAll) {
                for (Condition each : inner.parts) {
                    absorb(each, sets);
                }
            } else if (part instanceof Junction inner) {
                parts.add(inner.flattened());
            } else if (part instanceof OneOf oneOf && oneOf.wanted() != needsAll) {
                OneOf set = sets.get(oneOf.key());
                if (set == null) {
                    set = OneOf.none(oneOf.key(), oneOf.wanted());
                    sets.put(oneOf.key(), set);
                    parts.add(set);
                }
                set.constants().addAll(oneOf.constants());
            } else {
                parts.add(part);
            }
        }
    }
}
