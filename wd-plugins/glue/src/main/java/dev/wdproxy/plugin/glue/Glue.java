package dev.wdproxy.plugin.glue;

import static java.util.Objects.requireNonNull;

import dev.wdproxy.plugin.glue.storage.S3Storage;
import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.spi.config.Default;
import dev.wdproxy.spi.config.HiveSettings;
import dev.wdproxy.spi.config.Restricts;
import dev.wdproxy.spi.config.Settings;
import dev.wdproxy.spi.connect.Endpoint;
import dev.wdproxy.spi.metrics.Timer;
import dev.wdproxy.spi.operation.Action;
import dev.wdproxy.spi.state.StateStore;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts an AWS Glue Data Catalog in the place of a metastore's servers, or of its read-only ones. */
public final class Glue implements Plugin {
    private static final Logger LOG = LoggerFactory.getLogger(Glue.class);

    private static final String DENIED_IS_MISSING = "aws.glue.lakeformation.access-denied-as-not-found";
    private static final String LOCK_TIMEOUT_KEY = "hive.txn.timeout";
    private static final Duration LOCK_TIMEOUT = Duration.ofMinutes(5);

    /** The keys in a metastore's entry. */
    public record MetastoreKeys(Optional<CatalogKeys> glueConfig, Optional<CatalogKeys> readOnlyGlueConfig) {}

    /**
     * The keys in a metastore's entry that concern files.
     *
     * @param glueLocations the only folders that wd touches
     * @param glueS3Endpoint a host name, or a URL; AWS's own if absent
     */
    public record StorageKeys(
            @Default("refuse") ManagedFiles glueManagedFiles,
            List<String> glueLocations,
            Optional<String> glueS3Endpoint) {
        public StorageKeys {
            Object unused = glueS3Endpoint.map(endpoint -> urlOf("glue-s3-endpoint", endpoint));
        }
    }

    /** What a drop does with a managed table's files. */
    public enum ManagedFiles {
        REFUSE,
        DELETE,
        KEEP
    }

    /**
     * Where one catalog is.
     *
     * @param glueAccountId the catalog's account; that of the credentials if absent
     * @param glueEndpoint a host name, or a URL
     */
    public record CatalogKeys(@Restricts Optional<String> glueAccountId, String glueEndpoint) {
        public CatalogKeys {
            if (glueAccountId.filter(String::isBlank).isPresent()) {
                throw new IllegalArgumentException("glue-account-id is blank");
            }
            URI unused = urlOf("glue-endpoint", glueEndpoint);
        }

        URI url() {
            return urlOf("glue-endpoint", glueEndpoint);
        }
    }

    @Override
    public void configure(PluginContext context) {
        Set<Metastore> onGlue = new HashSet<>();
        for (Metastore metastore : context.metastores()) {
            MetastoreKeys keys = context.settings(metastore).read(MetastoreKeys.class);
            StorageKeys storage = context.settings(metastore).read(StorageKeys.class);
            check(context.settings(metastore), storage, keys.glueConfig().isPresent());
            keys.glueConfig().ifPresent(catalog -> {
                onGlue.add(metastore);
                context.leadsTo(
                        metastore, catalog.url() + " " + catalog.glueAccountId().orElse(""));
                Connection connection = provide(context, metastore, Endpoint.MAIN, catalog, storage);
                // Loading the SDK takes longer than a status poll or a listing would wait.
                context.onStart(() -> connection
                        .prepare()
                        .ifPresent(problem -> context.settings(metastore).reject("glue-config", problem)));
            });
            keys.readOnlyGlueConfig().ifPresent(catalog -> {
                Connection connection = provide(context, metastore, Endpoint.READ_ONLY, catalog, storage);
                // Only a warning: the writer can answer in its place, and URIs may outrank it.
                context.onStart(() -> connection
                        .prepare()
                        .ifPresent(problem -> LOG.warn(
                                "The read-only Glue of metastore '{}' cannot be used: {}", metastore.name(), problem)));
            });
        }
        if (!onGlue.isEmpty()) {
            context.intercept(Stage.SHAPE, Unstored::concerns, new Unstored(Set.copyOf(onGlue)));
            context.intercept(Stage.SHAPE, Action.LOCK, Locks.namingCallers(Set.copyOf(onGlue)));
        }
    }

    private static void check(Settings entry, StorageKeys keys, boolean onGlue) {
        for (int i = 0; i < keys.glueLocations().size(); i++) {
            String location = keys.glueLocations().get(i);
            if (location.contains("*")) {
                entry.reject(
                        "glue-locations",
                        i,
                        "is a folder, not a pattern; it covers all that lies in it, so leave out the *");
            } else if (Warehouse.folderAt(location).isEmpty()) {
                entry.reject("glue-locations", i, "must be a folder such as s3://bucket/warehouse or file:/data");
            }
        }
        if (!onGlue && keys.glueManagedFiles() != ManagedFiles.REFUSE) {
            entry.reject("glue-managed-files", "needs glue-config");
        } else if (keys.glueManagedFiles() == ManagedFiles.DELETE
                && keys.glueLocations().isEmpty()) {
            entry.reject("glue-managed-files", "delete needs glue-locations, the folders in which wd may delete");
        }
    }

    private static Connection provide(
            PluginContext context, Metastore metastore, String endpoint, CatalogKeys keys, StorageKeys storage) {
        Timer timer = context.timer(
                "glue_request_duration", "How long requests to AWS Glue took", "metastore", "endpoint", "action");
        Connection connection = new Connection(keys, new RequestTimer(timer, metastore.name(), endpoint));
        context.onClose(connection);
        Optional<URI> s3 = storage.glueS3Endpoint().map(text -> urlOf("glue-s3-endpoint", text));
        // Asking for the store makes a writable one a condition of the start.
        StateStore state = endpoint.equals(Endpoint.MAIN) ? context.state() : null;
        Catalog catalog = new Catalog(
                setting(context, metastore, "warehouse.dir")
                        .get("warehouse.dir")
                        .orElse(null),
                setting(context, metastore, DENIED_IS_MISSING)
                        .get(DENIED_IS_MISSING, Boolean.class)
                        .orElse(false),
                new Warehouse(
                        storage.glueManagedFiles(), storage.glueLocations(), new S3Storage(() -> connection.s3(s3))),
                // Entries for one catalog share its locks.
                new LockQueue(
                        () -> requireNonNull(state, "a read-only catalog takes no locks"),
                        "locks/" + keys.url().getRawAuthority() + "/"
                                + keys.glueAccountId().orElse("").strip(),
                        lockTimeout(setting(context, metastore, LOCK_TIMEOUT_KEY)),
                        InstantSource.system()),
                new AtomicBoolean());
        context.provide(
                metastore,
                endpoint,
                new GlueProvider(metastore, connection, catalog, endpoint.equals(Endpoint.READ_ONLY)));
        return connection;
    }

    /** The level that decides one of Hive's settings: the entry's if it has it, or else the server's. */
    private static HiveSettings setting(PluginContext context, Metastore metastore, String name) {
        HiveSettings own = context.hiveSettings(metastore);
        return own.get(name).isPresent() ? own : context.hiveSettings();
    }

    /** As in Hive, a bare number is seconds. */
    private static Duration lockTimeout(HiveSettings settings) {
        Duration timeout = settings.get(LOCK_TIMEOUT_KEY)
                .filter(text -> text.matches("\\d{1,9}"))
                .map(seconds -> Duration.ofSeconds(Long.parseLong(seconds)))
                .or(() -> settings.get(LOCK_TIMEOUT_KEY, Duration.class))
                .orElse(LOCK_TIMEOUT);
        if (timeout.toSeconds() < 1) {
            settings.reject(LOCK_TIMEOUT_KEY, "must be at least 1s");
        }
        return timeout;
    }

    @Override
    public Set<String> runsBefore() {
        return Set.of("read-replica");
    }

    private static URI urlOf(String key, String endpoint) {
        String expected = key + " must be a host name or an http(s) URL, without a user or a query";
        try {
            URI url = new URI(endpoint.contains("://") ? endpoint.strip() : "https://" + endpoint.strip());
            if (url.getHost() == null
                    || !url.getScheme().matches("https?")
                    || url.getUserInfo() != null
                    || url.getQuery() != null) {
                throw new IllegalArgumentException(expected);
            }
            return url;
        } catch (URISyntaxException e) {
            throw new IllegalArgumentException(expected, e);
        }
    }
}
