package dev.wdproxy.runtime.config;

import static java.util.Map.entry;

import com.fasterxml.jackson.databind.AnnotationIntrospector;
import com.fasterxml.jackson.databind.deser.BeanDeserializerFactory;
import com.google.common.base.Splitter;
import com.google.common.primitives.Primitives;
import dev.wdproxy.runtime.config.yaml.Entry;
import dev.wdproxy.spi.naming.Names;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.URI;
import java.net.URL;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.IllformedLocaleException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads single values. A mistake is an {@link IllegalArgumentException} whose message is for the operator. */
public final class Scalars {
    private static final Pattern DURATION = Pattern.compile("(\\d{1,9}) *([a-z]*)");

    /** Never given a plugin's type, so it keeps no class loader alive. */
    private static final Databind JACKSON =
            new Databind(AnnotationIntrospector.nopInstance(), BeanDeserializerFactory.instance);

    /**
     * What to tell an operator in place of Jackson's message. A type has its own parser only where Jackson would take
     * any text, or would need a module that slows the start.
     */
    private static final Map<Class<?>, Standard> STANDARD = Map.ofEntries(
            entry(Integer.class, new Standard("a whole number", null)),
            entry(Long.class, new Standard("a whole number", null)),
            entry(BigInteger.class, new Standard("a whole number", null)),
            entry(Double.class, new Standard("a number", null)),
            entry(Float.class, new Standard("a number", null)),
            entry(BigDecimal.class, new Standard("a number", null)),
            entry(URI.class, new Standard("a URI such as https://example.com/path", null)),
            entry(URL.class, new Standard("a URL such as https://example.com/path", null)),
            entry(UUID.class, new Standard("a UUID", null)),
            entry(InetAddress.class, new Standard("an IP address such as 10.0.0.1", null)),
            entry(Pattern.class, new Standard("a regular expression", null)),
            entry(Charset.class, new Standard("a character set such as UTF-8", null)),
            entry(Path.class, new Standard("a path", Path::of)),
            entry(Locale.class, new Standard("a language tag such as en-GB", Scalars::parseLocale)),
            entry(Instant.class, new Standard("a timestamp such as 2030-01-31T09:30:00Z", Instant::parse)),
            entry(LocalDate.class, new Standard("a date such as 2030-01-31", LocalDate::parse)),
            entry(LocalTime.class, new Standard("a time of day such as 09:30", LocalTime::parse)),
            entry(ZoneId.class, new Standard("a time zone such as Europe/London", ZoneId::of)));

    private Scalars() {}

    /** Whether a type is read from one text. {@code Object}, which a raw {@code List} holds, stays text. */
    public static boolean isScalar(Class<?> type) {
        Class<?> boxed = Primitives.wrap(type);
        return List.of(String.class, Object.class, Boolean.class, Duration.class)
                        .contains(boxed)
                || type.isEnum()
                || STANDARD.containsKey(boxed)
                || parser(type).isPresent();
    }

    static Object parse(String text, Class<?> type) {
        Class<?> boxed = Primitives.wrap(type);
        Standard standard = STANDARD.get(boxed);
        if (standard != null) {
            return standard.parse(type == Pattern.class ? text : text.strip(), boxed);
        } else if (type == String.class || type == Object.class) {
            return text;
        } else if (boxed == Boolean.class) {
            return parseBoolean(text.strip());
        } else if (type == Duration.class) {
            return parseDuration(text.strip(), "");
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

    /** The items of a list that is written with commas. */
    static Stream<String> split(String text) {
        return Splitter.on(',').splitToStream(text).map(String::strip).filter(part -> !part.isEmpty());
    }

    /** Why a constructor or parser refused its values. Any other exception than a refusal is the plugin's bug. */
    static String reasonOf(Exception wrapper) {
        if (wrapper.getCause() instanceof IllegalArgumentException refusal) {
            return String.valueOf(refusal.getMessage());
        }
        throw new IllegalStateException(wrapper.getCause());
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

    private static Locale parseLocale(String text) {
        return new Locale.Builder().setLanguageTag(text.replace('_', '-')).build();
    }

    static IllegalArgumentException expected(String what, String found) {
        return new IllegalArgumentException("expected " + what + ", found " + Names.quoted(found));
    }

    /** A type of the JDK's. With no parser, Jackson reads it. */
    private record Standard(String description, @Nullable Function<String, Object> parser) {
        Object parse(String text, Class<?> type) {
            try {
                Object value = parser != null ? parser.apply(text) : JACKSON.read(text, JACKSON.typeOf(type));
                if (value != null) {
                    return value;
                }
            } catch (IOException | IllegalArgumentException | DateTimeException | IllformedLocaleException e) {
                // Its message quotes the text, and names Java's classes.
            }
            // An address may hold a password.
            throw type == URI.class || type == URL.class
                    ? new IllegalArgumentException("expected " + description)
                    : expected(description, text);
        }
    }
}
