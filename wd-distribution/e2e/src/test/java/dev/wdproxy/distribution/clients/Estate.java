package dev.wdproxy.distribution.clients;

import dev.wdproxy.distribution.harness.Build;
import dev.wdproxy.distribution.harness.Folders;
import dev.wdproxy.distribution.harness.HiveRelease;
import dev.wdproxy.distribution.harness.Installation;
import dev.wdproxy.distribution.harness.Parallel;
import dev.wdproxy.distribution.harness.RealMetastore;
import dev.wdproxy.distribution.harness.RunningWd;
import dev.wdproxy.distribution.harness.ThriftClient;
import dev.wdproxy.distribution.harness.WdConfig;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.thrift.TException;

/**
 * One metastore of each release, and for each a packaged wd that has it as primary and the other two behind prefixes.
 * They start once, serve every test of this package, and end with the JVM. Their logs stay in target/estate.
 */
final class Estate {
    static final String WRITABLE =
            "access-control-type: READ_AND_WRITE_ON_DATABASE_WHITELIST, writable-database-white-list: ['.*']";
    static final String READ_ONLY = "access-control-type: READ_ONLY";

    private static final Path HOME = Build.target().resolve("estate");
    private static Estate shared;

    private final Installation installation = Installation.unpack(Folders.recreate(HOME));
    private final Map<HiveRelease, RealMetastore> metastores = new EnumMap<>(HiveRelease.class);
    private final Map<HiveRelease, RunningWd> proxies = new EnumMap<>(HiveRelease.class);
    private final AtomicInteger names = new AtomicInteger();

    private Estate() throws Exception {
        Parallel.run(Arrays.stream(HiveRelease.values())
                        .<Callable<RealMetastore>>map(
                                release -> () -> RealMetastore.start(release, folder(name(release))))
                        .toList())
                .forEach(metastore -> metastores.put(metastore.release(), metastore));
    }

    static synchronized Estate shared() throws Exception {
        if (shared == null) {
            shared = new Estate();
        }
        return shared;
    }

    /** The metastore's name in wd's configuration, from which its prefix is made. */
    static String name(HiveRelease release) {
        return release.name().toLowerCase(Locale.ROOT);
    }

    RealMetastore metastore(HiveRelease release) {
        return metastores.get(release);
    }

    /** The wd in which all three metastores are writable. */
    RunningWd wd(HiveRelease primary) throws Exception {
        if (!proxies.containsKey(primary)) {
            proxies.put(primary, startWd(primary, WRITABLE));
        }
        return proxies.get(primary);
    }

    /** Another wd, for the caller to close. */
    RunningWd startWd(HiveRelease primary, String federatedAccess) throws Exception {
        return startWd(primary, "", federatedAccess);
    }

    RunningWd startWd(HiveRelease primary, String primaryPrefix, String federatedAccess) throws Exception {
        String keys = "access-control-type: READ_AND_WRITE_AND_CREATE, database-prefix: '" + primaryPrefix + "'";
        StringBuilder federation =
                new StringBuilder("primary-meta-store: " + entry(primary, keys) + "\nfederated-meta-stores:\n");
        for (HiveRelease release : HiveRelease.values()) {
            if (release != primary) {
                federation
                        .append("  - ")
                        .append(entry(release, federatedAccess))
                        .append('\n');
            }
        }
        // A busy machine must not make a listing partial.
        String server = "database-resolution: PREFIXED\nfan-out-timeout: 2m\non-unreachable: fail";
        return installation.serve(WdConfig.write(folder("wd-" + name(primary)), server, federation.toString()));
    }

    ThriftClient direct(HiveRelease release) throws TException {
        return ThriftClient.connect(metastore(release).port());
    }

    /** Creates a database directly, as one must on a federated metastore, and returns its own name. */
    String createDatabase(HiveRelease owner) throws TException {
        String name = newName("db");
        createDatabase(owner, name);
        return name;
    }

    void createDatabase(HiveRelease owner, String name) throws TException {
        try (ThriftClient direct = direct(owner)) {
            direct.create_database(new Database(name, null, null, Map.of()));
        }
    }

    /** A name that no other test has, and that starts no other. */
    String newName(String stem) {
        return "%s%04d".formatted(stem, names.incrementAndGet());
    }

    Path folder(String stem) {
        return HOME.resolve(newName(stem + "-"));
    }

    private String entry(HiveRelease release, String access) {
        return "{name: %s, remote-meta-store-uris: '%s', %s}"
                .formatted(name(release), metastore(release).uri(), access);
    }
}
