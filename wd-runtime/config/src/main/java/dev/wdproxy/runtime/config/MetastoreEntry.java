package dev.wdproxy.runtime.config;

import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.config.Default;
import dev.wdproxy.spi.connect.MetastoreUris;
import dev.wdproxy.spi.naming.Names;
import dev.wdproxy.spi.operation.HiveVersion;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One entry of the federation file. */
public final class MetastoreEntry implements Metastore {
    private final Section section;
    private final boolean primary;
    private final Keys keys;
    private final String name;
    private final Map<String, String> properties;
    private final HiveSettingsSection hiveLevel;
    private final HiveProperties hive;
    private final ServerSettings.ConnectionPool pool;

    private MetastoreEntry(Section section, boolean primary, ServerSettings server, HiveProperties inherited) {
        this.section = section;
        this.primary = primary;
        keys = section.read(Keys.class);
        name = keys.name().map(String::strip).filter(text -> !text.isEmpty()).orElseGet(() -> {
            section.reject("name", "is required");
            return section.path;
        });
        if (name.chars().anyMatch(Character::isISOControl)) {
            section.reject("name", "cannot hold a control character");
        }
        if (keys.latency() < 0) {
            section.reject("latency", "cannot be negative");
        }
        Map<String, String> all = new HashMap<>(server.configurationProperties());
        all.putAll(keys.configurationProperties());
        properties = Map.copyOf(all);
        hiveLevel = new HiveSettingsSection(keys.configurationProperties(), section);
        hive = inherited.under(hiveLevel);
        pool = keys.connectionPool().over(server.connectionPool());
    }

    /** The names in the files, whatever the admin API has done. */
    public static Set<String> namesInFile(Section root) {
        return Stream.concat(
                        Stream.of(root.child("primary-meta-store")),
                        root.child("federated-meta-stores").sections().stream())
                .flatMap(section -> section.get("name", String.class).stream())
                .map(String::strip)
                .collect(Collectors.toSet());
    }

    /** The primary first, then the others in the file's order, and then those that the admin API added. */
    public static List<MetastoreEntry> readAll(Section root, ServerSettings server, FederationChanges changes) {
        HiveProperties inherited = server.hive(root);
        List<MetastoreEntry> entries = new ArrayList<>();
        Section primary = root.child("primary-meta-store");
        List<Section> inFile = new ArrayList<>(primary.hasKeys() ? List.of(primary) : List.of());
        inFile.addAll(root.child("federated-meta-stores").sections());
        for (Section section : inFile) {
            if (section.get("name", String.class)
                    .map(String::strip)
                    .filter(changes.removed()::contains)
                    .isPresent()) {
                section.discard();
            } else {
                entries.add(new MetastoreEntry(section, section == primary, server, inherited));
            }
        }
        root.configuration.removedMetastores().addAll(changes.removed());
        for (String json : changes.added()) {
            Section section = root.configuration.addEntry(
                    "the admin API's entry " + Names.quoted(FederationChanges.nameOf(json)), json);
            boolean isPrimary = section.get("federation-type", Type.class).orElse(Type.FEDERATED) == Type.PRIMARY;
            if (isPrimary && !entries.isEmpty() && entries.get(0).primary) {
                section.reject("federation-type", "'" + entries.get(0).name + "' is already the primary");
            }
            entries.add(isPrimary ? 0 : entries.size(), new MetastoreEntry(section, isPrimary, server, inherited));
        }
        if (entries.isEmpty()) {
            root.reject("no metastore is configured: give a primary-meta-store, federated-meta-stores, or both");
        }
        Map<String, MetastoreEntry> byName = new HashMap<>();
        for (MetastoreEntry entry : entries) {
            MetastoreEntry namesake = byName.putIfAbsent(entry.name.toLowerCase(Locale.ROOT), entry);
            if (namesake != null) {
                entry.section.reject(
                        "name", Names.quoted(entry.name) + " is already used at " + namesake.section.locate("name"));
            }
        }
        entries.forEach(root.configuration.restrictions()::add);
        return entries;
    }

    public Section section() {
        return section;
    }

    public Optional<MetastoreUris> uris() {
        return keys.remoteMetaStoreUris();
    }

    /** The version that the operator has stated, in place of the one that its servers report. */
    public Optional<HiveVersion> pinnedVersion() {
        return keys.hiveVersion();
    }

    /** What the operator has stated, for a vendor's build of Hive 2 or 3 that does not behave as its version would. */
    public Optional<Boolean> enforcesAlterConditions() {
        return keys.enforcesAlterConditions();
    }

    public HiveSettingsSection hiveLevel() {
        return hiveLevel;
    }

    public HiveProperties hive() {
        return hive;
    }

    public ServerSettings.ConnectionPool pool() {
        return pool;
    }

    /** Every call uses its metastore as a map key, and the name's cached hash is faster than an identity hash. */
    @Override
    public int hashCode() {
        return name.hashCode();
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public boolean isPrimary() {
        return primary;
    }

    @Override
    public Duration latency() {
        return Duration.ofMillis(keys.latency());
    }

    @Override
    public Map<String, String> properties() {
        return properties;
    }

    @Override
    public String toString() {
        return name;
    }

    /** The runtime's own keys in an entry. The required ones are checked later, so that the rest still get read. */
    public record Keys(
            Optional<String> name,
            Optional<MetastoreUris> remoteMetaStoreUris,
            @Default("0") int latency,
            Optional<HiveVersion> hiveVersion,
            Optional<Boolean> enforcesAlterConditions,
            Map<String, String> configurationProperties,
            PoolOverrides connectionPool) {}

    /** Each key that is given takes the place of the server file's. */
    public record PoolOverrides(
            Optional<Integer> maxConnections,
            Optional<Duration> connectTimeout,
            Optional<Duration> waitTimeout,
            Optional<Duration> idleTimeout) {
        public PoolOverrides {
            ServerSettings.ConnectionPool.validate(
                    maxConnections.orElse(1), connectTimeout.orElse(Duration.ofSeconds(1)));
        }

        ServerSettings.ConnectionPool over(ServerSettings.ConnectionPool server) {
            return new ServerSettings.ConnectionPool(
                    maxConnections.orElse(server.maxConnections()),
                    connectTimeout.orElse(server.connectTimeout()),
                    waitTimeout.orElse(server.waitTimeout()),
                    idleTimeout.orElse(server.idleTimeout()),
                    server.maxIdleConnections());
        }
    }

    /** What an entry of the admin API says it is. */
    public enum Type {
        PRIMARY,
        FEDERATED
    }
}
