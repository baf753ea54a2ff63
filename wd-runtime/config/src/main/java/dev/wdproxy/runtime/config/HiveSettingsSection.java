package dev.wdproxy.runtime.config;

import com.google.common.primitives.Primitives;
import dev.wdproxy.runtime.config.yaml.Entry;
import dev.wdproxy.runtime.config.yaml.Value;
import dev.wdproxy.spi.config.HiveSettings;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The {@code configuration-properties} of one level. It remembers which of them a plugin honours. */
public final class HiveSettingsSection implements HiveSettings {
    private static final String KEY = "configuration-properties";

    /** Hive's settings that ask for protection, each with the one value that does not. */
    private static final Map<String, String> PROTECTIONS = Map.of(
            "sasl.enabled", "false",
            "use.ssl", "false",
            "authentication", "nosasl",
            "client.auth.mode", "nosasl",
            "server.thrift.transport.mode", "binary",
            "client.thrift.transport.mode", "binary");

    private static final Pattern VARIABLE = Pattern.compile("\\$\\{(env:|system:)?([\\w.-]+)}");

    private final Map<String, String> written;
    private final Section section;
    private final Map<String, String> keys = new HashMap<>();
    private final Set<String> honoured = new HashSet<>();
    private final Set<String> asked = ConcurrentHashMap.newKeySet();

    public HiveSettingsSection(Map<String, String> written, Section section) {
        this.written = Map.copyOf(written);
        this.section = section;
        written.forEach((key, value) -> {
            String other = keys.put(normal(key), key);
            if (other != null && !value.equals(written.get(other))) {
                reject(key, "contradicts " + other);
            }
        });
    }

    private static String normal(String name) {
        String lower = name.toLowerCase(Locale.ROOT);
        return HiveProperties.bareName(lower).orElse(lower);
    }

    @Override
    public Optional<String> get(String name) {
        asked.add(normal(name));
        return Optional.ofNullable(keys.get(normal(name)))
                .map(written::get)
                .map(String::strip)
                .filter(value -> !value.isEmpty());
    }

    @Override
    public <T> Optional<T> get(String name, Class<T> type) {
        Class<T> boxed = Primitives.wrap(type);
        return parse(name, text -> boxed.cast(Scalars.parse(text, boxed)));
    }

    <T> Optional<T> parse(String name, Function<String, T> parser) {
        try {
            return get(name).map(parser);
        } catch (IllegalArgumentException e) {
            reject(name, String.valueOf(e.getMessage()));
            return Optional.empty();
        }
    }

    @Override
    public Map<String, String> all() {
        return written;
    }

    @Override
    public void honour(String name) {
        honoured.add(normal(name));
    }

    @Override
    public void restricts(String name, String... unless) {
        Section all = section.child(KEY);
        List<Entry> given = all.deeper().stream()
                .filter(entry -> normal(entry.written(all.depth)).equals(normal(name)))
                .toList();
        if (given.stream().anyMatch(entry -> entry.value instanceof Value.Null none && !none.isSpelledOut())
                && get(name).isEmpty()) {
            section.reject(
                    KEY + "." + given.get(0).written(all.depth), "has no value; give it one, or leave the key out");
        }
        Optional<String> value = get(name);
        String spelling = value.orElse("").replaceFirst("(?i)^(no|off|0)$", "false");
        boolean isHarmless = Arrays.stream(unless).anyMatch(spelling::equalsIgnoreCase);
        if (value.isPresent() && !isHarmless) {
            section.configuration
                    .restrictions()
                    .markSetting(all, normal(name), keys.getOrDefault(normal(name), name), value.get(), given);
        }
    }

    /** A setting's values in a {@code configuration-properties} section, as they are written. */
    static List<String> textsOf(Section all, String name) {
        return all.deeper().stream()
                .filter(entry -> normal(entry.written(all.depth)).equals(normal(name)))
                .map(entry -> entry.value instanceof Value.Text text ? text.text() : "")
                .filter(text -> !text.isBlank())
                .toList();
    }

    @Override
    public void reject(String name, String reason) {
        section.reject(KEY + "." + keys.getOrDefault(normal(name), "hive.metastore." + name), reason);
        reportVariables();
    }

    /** An unset variable is left in place for filter hooks. In a setting that wd reads, it probably caused the mistake. */
    private void reportVariables() {
        written.forEach((key, value) -> {
            Matcher variable = VARIABLE.matcher(value.strip());
            if (asked.contains(normal(key)) && variable.matches()) {
                section.reject(
                        KEY + "." + key,
                        variable.group(1) == null
                                ? "the variable " + variable.group(2) + " is not set"
                                : "wd does not expand Hive's variables; write ${" + variable.group(2) + "}");
            }
        });
    }

    /** The settings that the runtime follows, over their defaults. For the server file's section. */
    public HiveProperties properties() {
        return HiveProperties.DEFAULTS.under(this);
    }

    /** Rejects a setting that asks for protection which no plugin gives. Call it once every plugin is configured. */
    public void requireProtections() {
        PROTECTIONS.forEach((name, off) -> {
            boolean isOn = parse(
                            name,
                            text -> off.equals("false") ? Scalars.parseBoolean(text) : !text.equalsIgnoreCase(off))
                    .orElse(false);
            if (isOn && !honoured.contains(name)) {
                String plugins = String.join("' or '", PluginHints.find("hive", name));
                reject(
                        name,
                        "no installed plugin provides this, so it would be ignored"
                                + (plugins.isEmpty() ? "" : "; it needs the plugin '" + plugins + "'"));
            }
        });
    }
}
