package dev.wdproxy.runtime.config;

import dev.wdproxy.spi.config.Loosening;
import dev.wdproxy.spi.config.Size;
import dev.wdproxy.spi.naming.Names;
import java.net.InetAddress;
import java.nio.charset.Charset;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The value of a key that restricts, in a form that can be compared.
 *
 * @param value a number, a set of texts, or anything else that has {@code equals}
 * @param eachItem whether a set is of what is forbidden, and not of what is allowed
 */
record RestrictionValue(Object value, boolean eachItem) {
    /** Stands for a value of which only the presence counts. */
    static final RestrictionValue PRESENT = new RestrictionValue(true, false);

    static RestrictionValue of(Object bound, boolean eachItem) {
        if (bound instanceof Optional<?> optional) {
            return of(optional.orElseThrow(), eachItem);
        } else if (bound instanceof Map<?, ?> map) {
            return of(map.keySet(), eachItem);
        } else if (bound instanceof Collection<?> items) {
            return new RestrictionValue(
                    new LinkedHashSet<>(items.stream().map(String::valueOf).toList()), eachItem);
        } else if (bound instanceof Number number) {
            return new RestrictionValue(number.doubleValue(), false);
        } else if (bound instanceof Duration time) {
            return of(time.toMillis(), false);
        } else if (bound instanceof Size size) {
            return of(size.bytes(), false);
        }
        // The JDK's types that are abstract have values of a class that no key is declared with.
        return Scalars.isScalar(bound.getClass())
                        || Stream.of(Enum.class, InetAddress.class, ZoneId.class, Charset.class)
                                .anyMatch(type -> type.isInstance(bound))
                ? new RestrictionValue(bound.toString(), false)
                : PRESENT;
    }

    /** Whether it allows nothing that another does not. */
    boolean isWithin(RestrictionValue other) {
        if (value instanceof Set<?> items && other.value instanceof Set<?> others) {
            return eachItem ? items.containsAll(others) : others.containsAll(items);
        }
        return (value instanceof Double number && other.value instanceof Double most)
                ? number <= most
                : value.equals(other.value);
    }

    /** What an edit loosens by changing the key from this value to a later one. */
    List<Loosening> changedTo(RestrictionValue later, String key) {
        if (later.isWithin(this)) {
            return List.of();
        }
        if (eachItem && value instanceof Set<?> items && later.value instanceof Set<?> left) {
            return items.stream()
                    .filter(item -> !left.contains(item))
                    .map(item -> Loosening.deletion("deletes " + Names.quoted(item.toString()) + " from " + key))
                    .toList();
        }
        return List.of(Loosening.grant("widens " + key));
    }
}
