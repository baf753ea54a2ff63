package dev.wdproxy.plugin.kerberos;

import static dev.wdproxy.spi.naming.Names.quoted;

import dev.wdproxy.plugin.kerberos.identity.Account;
import dev.wdproxy.plugin.kerberos.identity.LocalNames;
import dev.wdproxy.plugin.kerberos.identity.Principal;
import dev.wdproxy.plugin.kerberos.token.TokenStore;
import dev.wdproxy.spi.config.HiveSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Reads the keys of Hive and Hadoop that concern SASL, and reports those that wd cannot keep to. */
record SaslSettings(HiveSettings server) {
    private static final String ENABLED = "sasl.enabled";
    private static final String MODE = "hive.server2.authentication";
    private static final String PRINCIPAL = MODE + ".kerberos.principal";
    private static final String KEYTAB = MODE + ".kerberos.keytab";
    private static final String CLIENT_FACING = MODE + ".client.kerberos.principal";
    private static final String METASTORE_PRINCIPAL = "kerberos.principal";
    private static final String METASTORE_CLIENT_FACING = "client.kerberos.principal";
    private static final String METASTORE_KEYTAB = "kerberos.keytab.file";
    private static final String QOP = "hive.server2.thrift.sasl.qop";
    private static final String PROTECTION = "hadoop.rpc.protection";
    private static final String RULES = "hadoop.security.auth_to_local";
    private static final Map<String, String> QOPS = Map.of(
            "auth", "auth",
            "authentication", "auth",
            "auth-int", "auth-int",
            "integrity", "auth-int",
            "auth-conf", "auth-conf",
            "privacy", "auth-conf");

    boolean coversListener() {
        return isOn(server, false);
    }

    boolean covers(HiveSettings entry) {
        return isOn(entry, server.get(ENABLED, Boolean.class).orElse(false));
    }

    private static boolean isOn(HiveSettings level, boolean inherited) {
        boolean on = level.get(ENABLED, Boolean.class).orElse(inherited);
        level.honour(ENABLED);
        level.restricts(ENABLED, "false");
        if (on) {
            level.restricts(QOP, "auth", "authentication");
            level.restricts(PROTECTION, "auth", "authentication");
        }
        for (String mode : List.of("authentication", "client.auth.mode")) {
            if (says(level, mode, "kerberos")) {
                level.honour(mode);
                if (!on) {
                    level.reject(mode, "needs hive.metastore.sasl.enabled: true");
                }
            }
        }
        return on;
    }

    /** The mode alone leaves the Thrift port open, which nobody should find out by accident. */
    void requireDecision() {
        if (server.get(ENABLED).isEmpty() && says(server, MODE, "kerberos")) {
            server.reject(
                    MODE, "would not protect the Thrift port; set hive.metastore.sasl.enabled to true, or to false");
        }
    }

    /** What wd logs in with. */
    Optional<Account> account() {
        for (String mode : List.of(MODE, "hadoop.security.authentication")) {
            if (server.get(mode).isPresent() && !says(server, mode, "kerberos")) {
                server.reject(mode, "must be KERBEROS where SASL is on: wd has none of the PLAIN modes");
                return Optional.empty();
            }
        }
        boolean asMetastore = server.get(PRINCIPAL).isEmpty()
                && server.get(KEYTAB).isEmpty()
                && server.get(METASTORE_KEYTAB).isPresent();
        String principalKey = asMetastore ? METASTORE_PRINCIPAL : PRINCIPAL;
        String keytabKey = asMetastore ? METASTORE_KEYTAB : KEYTAB;
        Optional<Path> keytab = server.get(keytabKey, Path.class);
        if (server.get(principalKey).isEmpty() || keytab.isEmpty()) {
            server.reject(ENABLED, "needs " + PRINCIPAL + " and " + KEYTAB + ": wd has none of the PLAIN modes");
            return Optional.empty();
        }
        return principal(server, principalKey).map(name -> new Account(name.onThisHost(), keytab.get(), keytabKey));
    }

    Optional<Path> keytab() {
        return server.get(KEYTAB, Path.class).or(() -> server.get(METASTORE_KEYTAB, Path.class));
    }

    Account clientFacing(Account own) {
        Account account = principal(server, CLIENT_FACING)
                .or(() -> principal(server, METASTORE_CLIENT_FACING))
                .map(name -> new Account(name.onThisHost(), own.keytab(), own.keytabSetting()))
                .orElse(own);
        if (account.principal().host().isEmpty()) {
            server.reject(ENABLED, "clients need wd's principal to be service/host@REALM, not " + account.principal());
        }
        return account;
    }

    Optional<Principal> metastorePrincipal(HiveSettings entry) {
        for (String login : List.of(PRINCIPAL, KEYTAB)) {
            if (entry.get(login).isPresent() && !entry.get(login).equals(server.get(login))) {
                entry.reject(login, "belongs in the server file: wd has one login for all metastores");
            }
        }
        // A metastore that has a principal for its clients accepts no other. In the server file, that key is wd's own.
        String key = entry.get(METASTORE_CLIENT_FACING).isPresent() ? METASTORE_CLIENT_FACING : METASTORE_PRINCIPAL;
        HiveSettings level = entry.get(key).isPresent() ? entry : server;
        if (level.get(key).isEmpty()) {
            entry.reject(
                    METASTORE_PRINCIPAL, "is needed, here or in the server file, unless sasl.enabled is false here");
        }
        Optional<Principal> principal = principal(level, key);
        if (principal.filter(name -> name.host().isEmpty()).isPresent()) {
            level.reject(key, "must be service/host@REALM");
        }
        return principal;
    }

    String listenerQop() {
        return withAuthUnderTls(
                server, qop(server, QOP).or(() -> qop(server, PROTECTION)).orElse("auth"));
    }

    String metastoreQop(HiveSettings entry) {
        server.restricts(PROTECTION, "auth", "authentication");
        return withAuthUnderTls(
                entry,
                qop(entry, PROTECTION)
                        .or(() -> qop(entry, QOP))
                        .or(() -> qop(server, PROTECTION))
                        .orElse("auth"));
    }

    /**
     * From version 3 on, Hive offers only auth under TLS, whatever it is set to; Hive 2 keeps to its setting. wd does not
     * start unless a plugin provides the TLS that a level asks for.
     */
    private static String withAuthUnderTls(HiveSettings level, String qops) {
        boolean isEncrypted = level.get("use.SSL", Boolean.class).orElse(false);
        return isEncrypted && !List.of(qops.split(",", -1)).contains("auth") ? qops + ",auth" : qops;
    }

    boolean isCompact(HiveSettings entry) {
        String key = "thrift.compact.protocol.enabled";
        return entry.get(key, Boolean.class)
                .or(() -> server.get(key, Boolean.class))
                .orElse(false);
    }

    LocalNames localNames() {
        if (server.get(RULES + ".mechanism").isPresent() && !says(server, RULES + ".mechanism", "hadoop")) {
            server.reject(RULES + ".mechanism", "must be hadoop: wd refuses a principal that no rule maps");
        }
        server.restricts(RULES, "DEFAULT");
        return parse(server, RULES, LocalNames::new).orElseGet(() -> new LocalNames("DEFAULT"));
    }

    TokenStore.Lifetimes lifetimes() {
        return new TokenStore.Lifetimes(
                interval("token.renew-interval", Duration.ofDays(1)),
                interval("token.max-lifetime", Duration.ofDays(7)),
                interval("key.update-interval", Duration.ofDays(1)));
    }

    Duration sweepInterval() {
        return interval("token.gc-interval", Duration.ofHours(1));
    }

    /** It must have a unit: Hive 2 reads a bare number as milliseconds, and Hive 3 as days. */
    private Duration interval(String name, Duration fallback) {
        String hiveKey = "hive.cluster.delegation." + name;
        String key = server.get(hiveKey).isPresent() ? hiveKey : "cluster.delegation." + name;
        Duration interval = server.get(key, Duration.class).orElse(fallback);
        if (interval.compareTo(fallback) < 0 && !name.equals("token.gc-interval")) {
            server.restricts(key);
        }
        if (interval.isZero()) {
            server.reject(key, "must be above 0");
            return fallback;
        }
        return interval;
    }

    private static Optional<String> qop(HiveSettings level, String key) {
        return parse(
                level,
                key,
                text -> Arrays.stream(text.split(",", -1))
                        .map(
                                word -> Optional.ofNullable(
                                                QOPS.get(word.strip().toLowerCase(Locale.ROOT)))
                                        .orElseThrow(
                                                () -> new IllegalArgumentException(
                                                        quoted(word)
                                                                + " is none of auth, auth-int, auth-conf, authentication, integrity and privacy")))
                        .distinct()
                        .collect(Collectors.joining(",")));
    }

    private static Optional<Principal> principal(HiveSettings level, String key) {
        return parse(level, key, Principal::parse);
    }

    private static <T> Optional<T> parse(HiveSettings level, String key, Function<String, T> parser) {
        try {
            return level.get(key).map(parser);
        } catch (IllegalArgumentException e) {
            level.reject(key, String.valueOf(e.getMessage()));
            return Optional.empty();
        }
    }

    private static boolean says(HiveSettings level, String key, String value) {
        return level.get(key).filter(value::equalsIgnoreCase).isPresent();
    }
}
