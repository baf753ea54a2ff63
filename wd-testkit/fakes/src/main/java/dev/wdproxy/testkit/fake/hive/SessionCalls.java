package dev.wdproxy.testkit.fake.hive;

import static dev.wdproxy.spi.operation.HiveVersion.V2_3;
import static dev.wdproxy.spi.operation.HiveVersion.V3_1;
import static dev.wdproxy.spi.operation.HiveVersion.V4_0_0;
import static dev.wdproxy.spi.operation.HiveVersion.V4_0_1;
import static dev.wdproxy.spi.operation.HiveVersion.V4_1;
import static dev.wdproxy.spi.operation.HiveVersion.V4_2;

import com.facebook.fb303.fb_status;
import dev.wdproxy.spi.operation.HiveVersion;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.hadoop.hive.metastore.api.ConfigValSecurityException;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.thrift.TException;

/** Calls about the connection and the server. */
interface SessionCalls extends Calls {
    @Override
    default List<String> set_ugi(String user, List<String> groups) {
        session().identify(user);
        return groups;
    }

    @Override
    default void setMetaConf(String key, String value) throws MetaException {
        getMetaConf(key);
        if (value == null) {
            throw new MetaException("Invalid configuration value null for key " + key);
        }
        session().set(key, value);
    }

    @Override
    default String getMetaConf(String key) throws MetaException {
        String initial = settable().get(String.valueOf(key).replaceFirst(prefixes(), ""));
        if (initial == null || !Pattern.compile(prefixes()).matcher(key).find()) {
            throw new MetaException("Invalid configuration key " + key);
        }
        return session().metaConf().getOrDefault(key, initial);
    }

    private String prefixes() {
        return store().hasCatalogs() ? "^(hive\\.)?metastore\\." : "^hive\\.metastore\\.";
    }

    private Map<String, String> settable() {
        Map<String, String> defaults = new HashMap<>(Map.of(
                "try.direct.sql", "true",
                "try.direct.sql.ddl", "true",
                "client.socket.timeout", "600s",
                "partition.name.whitelist.pattern", "",
                "client.capability.check", String.valueOf(store().hasCatalogs())));
        if (store().hasCatalogs()) {
            defaults.put("disallow.incompatible.col.type.changes", "true");
        }
        if (store().isHive4()) {
            defaults.put("partition.order.expr", "\"PART_NAME\" asc");
            defaults.put("expression.proxy", "org.apache.hadoop.hive.ql.optimizer.ppr.PartitionExpressionForMetastore");
        }
        return defaults;
    }

    @Override
    default String get_config_value(String name, String defaultValue) throws TException {
        if (name == null) {
            return defaultValue;
        }
        if (!name.matches("(hive|hdfs|mapred" + (store().hasCatalogs() ? "|metastore" : "") + ").*")) {
            throw new ConfigValSecurityException(
                    "For security reasons, the config key " + name + " cannot be accessed");
        }
        if (store().version == HiveVersion.V2_3 && name.equals("hive.metastore.client.connection.timeout")) {
            // The one default that tells 2.3.10 from the releases before it.
            return "600s";
        }
        if (name.equals("metastore.catalog.default")) {
            return store().defaultCatalog;
        }
        return session().metaConf().getOrDefault(name, defaultValue);
    }

    /** A client's goodbye. The socket stays open, and the user stays set. */
    @Override
    default void shutdown() {
        session().reset();
    }

    @Override
    default void reinitialize() {}

    @Override
    default void flushCache() {}

    @Override
    default String getVersion() {
        return switch (store().version) {
            case V2_3, V3_1 -> "3.0";
            case V4_0_0 -> "4.0.0";
            case V4_0_1 -> "4.0.1";
            case V4_1 -> "4.1.0";
            case V4_2 -> "4.2.0";
        };
    }

    @Override
    default String getName() {
        return "new db based metaserver";
    }

    @Override
    default fb_status getStatus() {
        return fb_status.ALIVE;
    }

    @Override
    default String getStatusDetails() {
        return "";
    }

    @Override
    default Map<String, String> getOptions() {
        return Map.of();
    }

    @Override
    default long aliveSince() {
        return store().startTime;
    }

    @Override
    default String get_metastore_db_uuid() {
        return store().uuid;
    }
}
