package dev.wdproxy.runtime.config;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One reading of the sources. It records which keys are claimed, so each chain needs a reading of its own. */
public final class Configuration {
    private final Problems problems = new Problems();
    private final Placeholders placeholders;
    private final Section root;
    private final Set<String> removedMetastores = new LinkedHashSet<>();
    private final Restrictions restrictions = new Restrictions();
    private final List<ExpectedDatabase> expectedDatabases = new ArrayList<>();
    private String asker = DeclaredKey.RUNTIME;

    /** Reads the sources. A file that cannot be read, or is not YAML, is a {@link ConfigurationException}. */
    public Configuration(Sources sources) {
        Map<String, String> variables = new HashMap<>(sources.environment());
        variables.putAll(sources.systemProperties());
        placeholders = new Placeholders(variables);

        List<Entry> entries = new ArrayList<>();
        for (Source file : sources.withoutRepeats().files()) {
            entries.addAll(YamlReader.read(file, false, problems));
        }
        problems.throwIfAny();
        addPairs(sources.systemProperties(), Entry.Origin.SYSTEM_PROPERTY, "system properties", entries);
        addPairs(sources.overrides(), Entry.Origin.COMMAND_LINE, "command line", entries);
        // Only a lack of metastores is reported at the root, and the federation file is the last.
        String last = sources.files().isEmpty()
                ? "configuration"
                : sources.files().get(sources.files().size() - 1).name();
        root = new Section(this, null, entries, 0, "", new Location(last, 0));
    }

    private static void addPairs(Map<String, String> pairs, Entry.Origin origin, String source, List<Entry> entries) {
        Location at = new Location(source, 0);
        pairs.forEach((key, value) -> {
            List<Entry.Key> path = Entry.Key.steps(key).stream()
                    .map(step -> new Entry.Key(step, at))
                    .toList();
            entries.add(new Entry(path, new Value.Text(value, true, at), origin));
        });
    }

    public Section root() {
        return root;
    }

    /** The file's entries that were left out as the metastores were read. */
    public Set<String> removedMetastores() {
        return removedMetastores;
    }

    /** Complete once every plugin is configured. */
    public Restrictions restrictions() {
        return restrictions;
    }

    public List<ExpectedDatabase> expectedDatabases() {
        return expectedDatabases;
    }

    public Problems problems() {
        return problems;
    }

    Placeholders placeholders() {
        return placeholders;
    }

    /** Says who is asking for keys from now on. */
    public void setAsker(String name) {
        asker = name;
    }

    String asker() {
        return asker;
    }

    /** A metastore's entry from outside the files. It may come from anyone with the token, so it reads no variable. */
    Section addEntry(String source, String json) {
        Section entry = new Section(
                this, null, YamlReader.read(Source.of(source, json), true, problems), 0, "", new Location(source, 0));
        root.items.put(root.items.size(), entry);
        return entry;
    }

    /**
     * Settles the keys that belong to Waggle Dance or to plugins that are not here.
     *
     * @return those that are accepted and have no effect
     */
    public Set<String> settleForeignKeys(List<MetastoreEntry> metastores) {
        Set<String> ignored = UnownedKeys.settle(root, true);
        metastores.forEach(metastore -> ignored.addAll(UnownedKeys.settle(metastore.section(), false)));
        return ignored;
    }

    /** Once everybody has asked for their keys. */
    public void reportUnknownKeys() {
        UnknownKeys.report(root);
    }
}
