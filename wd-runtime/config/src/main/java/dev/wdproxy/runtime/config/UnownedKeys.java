package dev.wdproxy.runtime.config;

import dev.wdproxy.runtime.config.yaml.Entry;
import dev.wdproxy.runtime.config.yaml.Value;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Accepts or refuses the keys that nobody has read but that are not misspelt: Waggle Dance's, and those that
 * {@link PluginHints} knows as a missing plugin's. Any other is left to {@link UnknownKeys}, which stops the start.
 */
public final class UnownedKeys {
    private static final List<Row> ROWS = Stream.concat(
                    PluginHints.read(UnownedKeys.class.getResource("waggle-dance-keys.txt")).stream(),
                    PluginHints.ROWS.stream().filter(words -> words.size() == 4))
            .map(words -> new Row(words.get(0), words.get(1), Rule.valueOf(words.get(words.size() - 1))))
            .sorted(Comparator.comparing(row -> row.rule == Rule.IGNORED))
            .toList();

    private UnownedKeys() {}

    /** When a key is accepted although its plugin is missing. */
    public enum Rule {
        /** If it is null, empty or false. */
        REFUSED_IF_ON,
        /** If it is null or false: an empty list or mapping turns it on. */
        ON_WHEN_EMPTY,
        /** Unless the key {@code enabled} under it is true. */
        BY_ENABLED,
        /** If {@code enabled} is false. Otherwise, a key under it that the plugin does not read is refused too. */
        UNLESS_DISABLED,
        /** Always: it has no meaning in wd. */
        IGNORED
    }

    /** Claims those in the server file's root or a metastore's entry, and returns the ones that are ignored. */
    static Set<String> check(Section section, String level) {
        Set<String> ignored = new TreeSet<>();
        for (Row row : ROWS) {
            List<Entry> entries = row.level.equals(level) ? section.unclaimedUnder(row.key) : List.of();
            if (entries.isEmpty()) {
                continue;
            }
            if (row.rule != Rule.IGNORED && section.wasAskedFor(row.key)) {
                if (row.rule == Rule.UNLESS_DISABLED) {
                    refuseLeftovers(section, row, entries);
                }
                continue;
            }
            entries.forEach(entry -> entry.claimed = true);
            if (row.rule == Rule.IGNORED) {
                entries.forEach(entry -> ignored.add(entry.written(section.depth)));
            } else if (!isOff(row.rule, entries, section.configuration.placeholders())) {
                String path = section.path.isEmpty() ? row.key : section.path + "." + row.key;
                String plugin = PluginHints.find(level, row.key).stream()
                        .findFirst()
                        .map(name -> "the plugin '" + name + "', which")
                        .orElse("a plugin that");
                section.configuration
                        .problems()
                        .add(
                                entries.get(0).path.get(section.depth).at(),
                                path + ": needs " + plugin + " is not installed or is disabled");
            }
        }
        return ignored;
    }

    /** Refuses the keys that a row's plugin did not read, which an ignored row would otherwise accept. */
    private static void refuseLeftovers(Section section, Row row, List<Entry> entries) {
        boolean isDisabled = Objects.equals(
                section.configuration.mapper().read(section.child(row.key + ".enabled"), Boolean.class), false);
        for (Entry entry : entries) {
            entry.claimed = true;
            if (!isDisabled && !(entry.value instanceof Value.Null)) {
                section.configuration
                        .problems()
                        .add(
                                entry.at(),
                                entry.written(section.depth) + ": wd cannot do this, and ignoring it would be unsafe");
            }
        }
    }

    private static boolean isOff(Rule rule, List<Entry> entries, Placeholders placeholders) {
        List<Entry> switches = entries.stream()
                .filter(entry -> entry.path.get(entry.path.size() - 1).normal().equals("enabled"))
                .toList();
        boolean bySwitch = rule == Rule.BY_ENABLED || (rule == Rule.UNLESS_DISABLED && !switches.isEmpty());
        return (bySwitch ? switches : entries).stream().allMatch(entry -> {
            if (entry.value instanceof Value.Text text) {
                return (text.literal() ? text.text() : placeholders.expand(text.text(), true))
                        .strip()
                        .matches("(?i)|false|no|off");
            }
            boolean isEmpty = entry.value instanceof Value.NoKeys
                    || (entry.value instanceof Value.Items list && list.items().isEmpty());
            return entry.value instanceof Value.Null || (isEmpty && rule != Rule.ON_WHEN_EMPTY);
        });
    }

    private record Row(String level, String key, Rule rule) {}
}
