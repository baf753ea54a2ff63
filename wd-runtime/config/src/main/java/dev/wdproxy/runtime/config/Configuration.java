package dev.wdproxy.runtime.config;

import com.google.common.base.Suppliers;
import dev.wdproxy.runtime.config.yaml.Entry;
import dev.wdproxy.runtime.config.yaml.Location;
import dev.wdproxy.runtime.config.yaml.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** One reading of the sources. It records which keys are claimed, so each chain needs a reading of its own. */
public final class Configuration {
    private final Problems problems = new Problems();
    private final Placeholders placeholders;
    private final Section root;
    private final Set<String> removedMetastores = new LinkedHashSet<>();
    private final Restrictions restrictions = new Restrictions();
    private final List<ExpectedDatabase> expectedDatabases = new ArrayList<>();
    private final Supplier<SectionMapper> mapper = Suppliers.memoize(SectionMapper::new);
    private String asker = DeclaredKey.RUNTIME;

    /** Reads the sources. A file that cannot be read, or is not YAML, is a {@link ConfigurationException}. */
    public Configuration(Sources sources) {
        Map<String, String> variables = new HashMap<>(sources.environment());
        variables.putAll(sources.systemProperties());
        placeholders = new Placeholders(variables);

        List<Entry> entries = new ArrayList<>();
        for (Source file : sources.withoutRepeats().files()) {
            entries.addAll(SourceText.of(file).entries(false, problems));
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
        pairs.forEach((key, value) -> entries.addAll(Entry.of(key, at, new Value.Text(value, true, at), origin)));
    }

    public Section root() {
        return root;
    }

    /** The names of the file's metastores that the admin API has deleted. */
    public Set<String> removedMetastores() {
        return removedMetastores;
    }

    /** The keys that restrict. Complete once every plugin is configured. */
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

    SectionMapper mapper() {
        return mapper.get();
    }

    /** Names the owner of the keys that are read from now on. */
    public void setAsker(String name) {
        asker = name;
    }

    String asker() {
        return asker;
    }

    /** A metastore's entry from outside the files. Anyone with the admin token may send one, so its placeholders are not expanded. */
    Section addEntry(String source, String json) {
        Section entry = new Section(
                this,
                null,
                SourceText.of(Source.of(source, json)).entries(true, problems),
                0,
                "",
                new Location(source, 0));
        root.items.put(root.items.size(), entry);
        return entry;
    }

    /**
     * Accepts or refuses the keys that belong to Waggle Dance or to missing plugins.
     *
     * @return those that are accepted and have no effect
     */
    public Set<String> checkUnownedKeys(List<MetastoreEntry> metastores) {
        Set<String> ignored = UnownedKeys.check(root, "server");
        metastores.forEach(metastore -> ignored.addAll(UnownedKeys.check(metastore.section(), "metastore")));
        return ignored;
    }

    /** Call it once the runtime and every plugin have read their keys. */
    public void reportUnknownKeys() {
        UnknownKeys.report(root);
    }
}
