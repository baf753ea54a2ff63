package dev.wdproxy.runtime.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** Deals with keys that nobody here owns, but that are no mistakes of spelling: see {@code foreign-keys.txt}. */
final class UnownedKeys {
    private static final String IGNORED = "-";
    private static final List<Row> ROWS = read();

    private UnownedKeys() {}

    private static List<Row> read() {
        try {
            return Resources.readLines(Resources.getResource(UnownedKeys.class, "foreign-keys.txt"), UTF_8).stream()
                    .filter(line -> !line.isBlank() && !line.startsWith("#"))
                    .map(line -> line.split(" +", -1))
                    .map(words ->
                            new Row(words[0].equals("server"), words[1], words[2], words.length > 3 ? words[3] : ""))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Claims those in one section, and returns the ones that have no meaning in wd. */
    static Set<String> settle(Section section, boolean isServer) {
        Set<String> ignored = new TreeSet<>();
        for (Row row : ROWS) {
            List<Entry> entries = row.isServer == isServer ? section.unclaimedUnder(row.key) : List.of();
            if (entries.isEmpty()) {
                continue;
            }
            if (!row.plugin.equals(IGNORED) && section.wasAskedFor(row.key)) {
                if (row.note.equals("unless-disabled")) {
                    refuseLeftovers(section, row, entries);
                }
                continue;
            }
            entries.forEach(entry -> entry.claimed = true);
            if (row.plugin.equals(IGNORED)) {
                entries.forEach(entry -> ignored.add(entry.written(section.depth)));
            } else if (!isOff(row, entries, section.configuration.placeholders())) {
                String path = section.path.isEmpty() ? row.key : section.path + "." + row.key;
                section.configuration
                        .problems()
                        .add(
                                entries.get(0).path.get(section.depth).at(),
                                path + ": needs the plugin '" + row.plugin
                                        + "', which is not installed or is disabled");
            }
        }
        return ignored;
    }

    /** The keys that a row's owner did not ask for. A wider row would accept them and do nothing. */
    private static void refuseLeftovers(Section section, Row row, List<Entry> entries) {
        boolean isDisabled = Objects.equals(Binder.bind(section.child(row.key + ".enabled"), Boolean.class), false);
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

    private static boolean isOff(Row row, List<Entry> entries, Placeholders placeholders) {
        List<Entry> switches = entries.stream()
                .filter(entry -> entry.path.get(entry.path.size() - 1).normal().equals("enabled"))
                .toList();
        boolean bySwitch = row.note.equals("by-enabled") || (row.note.equals("unless-disabled") && !switches.isEmpty());
        return (bySwitch ? switches : entries).stream().allMatch(entry -> {
            if (entry.value instanceof Value.Text text) {
                return (text.literal() ? text.text() : placeholders.expand(text.text(), true))
                        .strip()
                        .matches("(?i)|false|no|off");
            }
            boolean isEmpty = entry.value instanceof Value.NoKeys
                    || (entry.value instanceof Value.Items list && list.items().isEmpty());
            return entry.value instanceof Value.Null || (isEmpty && !row.note.equals("on-when-empty"));
        });
    }

    private record Row(boolean isServer, String key, String plugin, String note) {}
}
