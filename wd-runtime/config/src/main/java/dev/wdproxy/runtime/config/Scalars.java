package dev.wdproxy.runtime.config;

import com.google.common.primitives.Primitives;
import dev.wdproxy.spi.naming.Names;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads single values. A mistake is an {@link IllegalArgumentException} whose message is for the operator. */
public final class Scalars {
    private static final Pattern DURATION = Pattern.compile("(\\d{1,9}) *([a-z]*)");
    private static final Map<Class<?>, Function<String, Object>> PARSERS = Map.of(
            Boolean.class, Scalars::parseBoolean,
            Integer.class, text -> number(text, Integer::valueOf, "a whole number"),
            Long.class, text -> number(text, Long::valueOf, "a whole number"),
            Double.class, text -> number(text, Double::valueOf, "a number"),
            Duration.class, text -> parseDuration(text, ""),
            Path.class, Path::of);

    private Scalars() {}

    public static boolean isScalar(Class<?> type) {
        return type == String.class
                || type.isEnum()
                || PARSERS.containsKey(Primitives.wrap(type))
                || parser(type).isPresent();
    }

    static Object parse(String text, Class<?> type) {
        if (type == String.class) {
            return text;
        }
        Function<String, Object> builtIn = PARSERS.get(Primitives.wrap(type));
        if (builtIn != null) {
            return builtIn.apply(text.strip());
        }
        Optional<Method> parser = parser(type);
        if (parser.isEmpty()) {
            return parseEnum(text, type);
        }
        try {
            parser.get().setAccessible(true);
            return parser.get().invoke(null, text.strip());
        } catch (InvocationTargetException e) {
            throw new IllegalArgumentException(reasonOf(e), e);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(type.getName() + ".parse cannot be called", e);
        }
    }

    /** Why a constructor or parser refused its values. Anything but a refusal is a fault of the plugin's. */
    static String reasonOf(InvocationTargetException thrown) {
        if (thrown.getCause() instanceof IllegalArgumentException refusal) {
            return String.valueOf(refusal.getMessage());
        }
        throw new IllegalStateException(thrown.getCause());
    }

    private static Optional<Method> parser(Class<?> type) {
        return Arrays.stream(type.getDeclaredMethods())
                .filter(method -> method.getName().equals("parse") && Modifier.isStatic(method.getModifiers()))
                .filter(method -> List.of(method.getParameterTypes()).equals(List.of(String.class)))
                .findFirst();
    }

    private static Object parseEnum(String text, Class<?> type) {
        Object[] constants = type.getEnumConstants();
        return Arrays.stream(constants)
                .filter(constant ->
                        Entry.Key.normalize(((Enum<?>) constant).name()).equals(Entry.Key.normalize(text)))
                .findFirst()
                .orElseThrow(() -> expected("one of " + Arrays.toString(constants), text));
    }

    static boolean parseBoolean(String text) {
        return switch (text.strip().toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on", "1" -> true;
            case "false", "no", "off", "0" -> false;
            default -> throw expected("true or false", text);
        };
    }

    /** A bare number is in the default unit, or a mistake if that is empty. */
    static Duration parseDuration(String text, String defaultUnit) {
        Matcher parts = DURATION.matcher(text.strip().toLowerCase(Locale.ROOT));
        if (parts.matches()) {
            Duration unit = switch (parts.group(2).isEmpty() ? defaultUnit : parts.group(2)) {
                case "ms", "msec", "millis", "milliseconds" -> Duration.ofMillis(1);
                case "s", "sec", "second", "seconds" -> Duration.ofSeconds(1);
                case "m", "min", "minute", "minutes" -> Duration.ofMinutes(1);
                case "h", "hour", "hours" -> Duration.ofHours(1);
                case "d", "day", "days" -> Duration.ofDays(1);
                default -> Duration.ZERO;
            };
            Duration duration = unit.multipliedBy(Long.parseLong(parts.group(1)));
            // Longer than this would overflow a deadline in nanoseconds.
            if (!unit.isZero() && duration.toDays() <= 36_500) {
                return duration;
            }
        }
        throw expected("a time with its unit, such as 500ms, 5s or 10m", text);
    }

    private static Object number(String text, Function<String, Object> parser, String what) {
        try {
            return parser.apply(text);
        } catch (NumberFormatException e) {
            throw expected(what, text);
        }
    }

    static IllegalArgumentException expected(String what, String found) {
        return new IllegalArgumentException("expected " + what + ", found " + Names.quoted(found));
    }
}
