package dev.wdproxy.distribution.edits;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;

/** Makes up a server file and a federation file for an {@link Estate}, with keys in any order. Most are valid. */
final class RandomFiles {
    private static final List<String> DATABASES = List.of("sales", "logs", "hr", "shop", "s.*");

    final Map<String, Object> server = new LinkedHashMap<>();
    final List<Map<String, Object>> entries = new ArrayList<>();
    final List<Map<String, Object>> rules = new ArrayList<>();
    private final Random random;
    private final boolean inBlocks;

    RandomFiles(long seed) {
        // The first numbers of neighbouring seeds are much alike.
        random = new Random(new Random(seed).nextLong());
        inBlocks = random.nextInt(3) > 0;
        boolean prefixed = random.nextBoolean();
        if (prefixed) {
            server.put("database-resolution", "PREFIXED");
        }
        List.of("a", "b", "c").forEach(name -> entries.add(entry(name, prefixed)));
        if (random.nextInt(3) > 0) {
            rules.add(new LinkedHashMap<>(Map.of("allow", new ArrayList<>(List.of("read")))));
            rules.get(0).put("users", new ArrayList<>(List.of("*")));
            maybe(rules.get(0), "databases", some(DATABASES));
            for (int i = 0; i < 3; i++) {
                rules.add(rule(i == 0 || random.nextBoolean()));
            }
            Collections.shuffle(rules, random);
            Map<String, Object> policy = new LinkedHashMap<>();
            policy.put(
                    "groups",
                    List.of(shuffled(new LinkedHashMap<>(Map.of("name", "team", "users", some(Estate.USERS))))));
            policy.put("rules", rules);
            server.put("user-policy", shuffled(policy));
        }
    }

    private Map<String, Object> entry(String name, boolean prefixed) {
        List<String> own = Estate.DATABASES.get(name);
        Map<String, Object> entry = new LinkedHashMap<>();
        entry.put("name", name);
        entry.put("remote-meta-store-uris", "${" + name + "}");
        List<String> mapped = own;
        if (random.nextInt(4) > (name.equals("a") ? 1 : 0)) {
            mapped = some(own);
            entry.put("mapped-databases", random.nextInt(4) == 0 ? patterns(mapped) : mapped);
        }
        maybe(
                entry,
                "mapped-tables",
                new ArrayList<>(some(mapped).stream()
                        .map(database -> shuffled(new LinkedHashMap<>(
                                Map.of("database", database, "mapped-tables", some(Estate.TABLES)))))
                        .toList()));
        if (random.nextBoolean()) {
            entry.put("access-control-type", "READ_AND_WRITE_ON_DATABASE_WHITELIST");
            entry.put("writable-database-white-list", some(own));
        } else {
            maybe(entry, "access-control-type", "READ_AND_WRITE_AND_CREATE");
        }
        if (random.nextInt(3) == 0) {
            entry.put("database-name-mapping", new LinkedHashMap<>(Map.of(own.get(0), own.get(1))));
        }
        if (prefixed && name.equals("c")) {
            maybe(entry, "database-prefix", "far_");
        }
        return shuffled(entry);
    }

    Map<String, Object> rule(boolean denies) {
        Map<String, Object> rule = new LinkedHashMap<>();
        rule.put(
                denies ? "deny" : "allow",
                denies ? some(List.of("read", "write")) : new ArrayList<>(List.of("read", "write")));
        if (random.nextBoolean()) {
            rule.put("users", some(Estate.USERS));
        } else {
            rule.put("groups", new ArrayList<>(List.of("team")));
        }
        if (denies || random.nextBoolean()) {
            rule.put("databases", some(DATABASES));
        }
        maybe(rule, "tables", some(Estate.TABLES));
        if (random.nextInt(4) == 0) {
            rule.put("networks", some(List.of("10.1.0.0/16", "10.2.0.0/16")));
        }
        return shuffled(rule);
    }

    private static List<String> patterns(List<String> names) {
        return new ArrayList<>(names.stream().map(name -> name + ".*").toList());
    }

    private void maybe(Map<String, Object> keys, String key, Object value) {
        if (random.nextBoolean()) {
            keys.put(key, value);
        }
    }

    private List<String> some(List<String> all) {
        List<String> mixed = new ArrayList<>(all);
        Collections.shuffle(mixed, random);
        return new ArrayList<>(mixed.subList(0, 1 + random.nextInt(Math.min(2, all.size()))));
    }

    /** Sorted first, since {@code Map.of} has another order in each JVM. */
    private Map<String, Object> shuffled(Map<String, Object> keys) {
        List<String> order = new ArrayList<>(keys.keySet().stream().sorted().toList());
        Collections.shuffle(order, random);
        Map<String, Object> mixed = new LinkedHashMap<>();
        order.forEach(key -> mixed.put(key, keys.get(key)));
        return mixed;
    }

    String serverFile() {
        return server.isEmpty() ? "" : dump(server);
    }

    String federationFile() {
        Map<String, Object> file = new LinkedHashMap<>();
        file.put("primary-meta-store", entries.get(0));
        file.put("federated-meta-stores", entries.subList(1, entries.size()));
        return dump(file);
    }

    private String dump(Map<String, Object> file) {
        DumperOptions options = new DumperOptions();
        options.setDefaultFlowStyle(inBlocks ? DumperOptions.FlowStyle.BLOCK : DumperOptions.FlowStyle.AUTO);
        options.setDereferenceAliases(true);
        return new Yaml(options).dump(file);
    }
}
