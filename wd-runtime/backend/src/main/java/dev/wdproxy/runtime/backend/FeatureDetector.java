package dev.wdproxy.runtime.backend;

import static dev.wdproxy.runtime.backend.HandshakeCall.PLACEHOLDER;
import static dev.wdproxy.spi.operation.HiveVersion.V2_3;
import static dev.wdproxy.spi.operation.HiveVersion.V3_1;
import static dev.wdproxy.spi.operation.HiveVersion.V4_0_0;
import static dev.wdproxy.spi.operation.HiveVersion.V4_0_1;
import static dev.wdproxy.spi.operation.HiveVersion.V4_1;
import static dev.wdproxy.spi.operation.HiveVersion.V4_2;

import dev.wdproxy.spi.Target;
import dev.wdproxy.spi.connect.Abilities;
import dev.wdproxy.spi.connect.Feature;
import dev.wdproxy.spi.naming.Names;
import dev.wdproxy.spi.operation.HiveVersion;
import dev.wdproxy.spi.operation.Operation;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.hive.metastore.api.EnvironmentContext;
import org.apache.hadoop.hive.metastore.api.GetAllWriteEventInfoRequest;
import org.apache.hadoop.hive.metastore.api.GetCatalogRequest;
import org.apache.hadoop.hive.metastore.api.GetFieldsRequest;
import org.apache.hadoop.hive.metastore.api.GetTablesExtRequest;
import org.apache.hadoop.hive.metastore.api.ScheduledQueryKey;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_all_write_event_info_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_catalog_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_fields_req_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_fields_with_environment_context_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_scheduled_query_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_tables_by_type_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_tables_ext_args;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/**
 * Detects a server's version and features. Hive 4 reports its release. All earlier releases report "3.0", and vendors
 * backport features, so those servers are probed: a feature counts as present if the server has a read method that was
 * added with it or later. Each probe reads an object that does not exist; only whether the method exists matters.
 */
final class FeatureDetector {
    private static final HandshakeCall CATALOG =
            HandshakeCall.probe(new get_catalog_args(new GetCatalogRequest(PLACEHOLDER)));
    private static final HandshakeCall TABLES_BY_TYPE =
            HandshakeCall.probe(new get_tables_by_type_args(PLACEHOLDER, PLACEHOLDER, "MANAGED_TABLE"));
    private static final HandshakeCall FIELDS_IN_CONTEXT = HandshakeCall.probe(
            new get_fields_with_environment_context_args(PLACEHOLDER, PLACEHOLDER, new EnvironmentContext(Map.of())));
    private static final HandshakeCall WRITE_EVENTS =
            HandshakeCall.probe(new get_all_write_event_info_args(writeEvents()));
    private static final HandshakeCall FIELDS =
            HandshakeCall.probe(new get_fields_req_args(new GetFieldsRequest(PLACEHOLDER, PLACEHOLDER)));
    private static final HandshakeCall SCHEDULED_QUERY =
            HandshakeCall.probe(new get_scheduled_query_args(new ScheduledQueryKey(PLACEHOLDER, PLACEHOLDER)));
    private static final HandshakeCall TABLES_EXT =
            HandshakeCall.probe(new get_tables_ext_args(new GetTablesExtRequest("hive", PLACEHOLDER, PLACEHOLDER, 0)));

    /** Detects 2.3.10, which added this setting: a server returns the default of each setting that it knows. */
    private static final HandshakeCall SETTING_OF_2_3_10 =
            HandshakeCall.setting("hive.metastore.client.connection.timeout");

    private final Handshake handshake;
    private final ConnectionSettings settings;
    private final Set<Feature> features = EnumSet.of(Feature.FOLDERS);

    FeatureDetector(Handshake handshake, ConnectionSettings settings) {
        this.handshake = handshake;
        this.settings = settings;
    }

    private static GetAllWriteEventInfoRequest writeEvents() {
        GetAllWriteEventInfoRequest events = new GetAllWriteEventInfoRequest(0);
        events.setDbName(PLACEHOLDER);
        return events;
    }

    /** Parses the version that a server reports. Empty before Hive 4, whose reports are unreliable. */
    static Optional<HiveVersion> parseVersion(String reported) {
        if (reported.startsWith("4.0.")) {
            return Optional.of(reported.startsWith("4.0.0") ? V4_0_0 : V4_0_1);
        }
        return reported.matches("([4-9]|\\d\\d+)\\..*")
                ? Optional.of(reported.startsWith("4.1.") ? V4_1 : V4_2)
                : Optional.empty();
    }

    /**
     * Detects the abilities. A pinned server is assumed to have exactly the methods of its release; any other is
     * assumed to have every method until it answers {@code UNKNOWN_METHOD}.
     */
    Abilities detect() throws TException {
        String reported = String.valueOf(handshake.valueOf(HandshakeCall.VERSION));
        Optional<HiveVersion> release = settings.pinnedVersion().or(() -> parseVersion(reported));
        Set<Operation> missing = Set.of();
        HiveVersion version;
        if (release.isPresent()) {
            version = release.get();
            Abilities apache = Abilities.of(version);
            features.addAll(apache.features());
            missing = settings.pinnedVersion().isPresent() ? apache.missing() : missing;
        } else {
            version = probeVersion();
        }
        Optional<Boolean> configured = settings.enforcesAlterConditions();
        if (configured.isPresent() ? configured.get() : version == V2_3 && isAtLeast2310()) {
            features.add(Feature.ALTER_CONDITIONS);
        }
        return new Abilities(version, features, missing, defaultCatalog());
    }

    private HiveVersion probeVersion() throws TException {
        handshake.prefetch(List.of(
                CATALOG,
                TABLES_BY_TYPE,
                FIELDS_IN_CONTEXT,
                WRITE_EVENTS,
                FIELDS,
                SCHEDULED_QUERY,
                TABLES_EXT,
                SETTING_OF_2_3_10,
                HandshakeCall.DEFAULT_CATALOG));
        if (!probe(CATALOG, Feature.CATALOGS)) {
            probeHive2Features();
            return V2_3;
        }
        features.addAll(List.of(Feature.DATE_STATISTICS, Feature.HIVE_2_OPTIONS));
        probeHive4Features();
        return V3_1;
    }

    private void probeHive2Features() throws TException {
        // Releases before 2.3 have other versions of Kryo and of the classes in an expression.
        if (!probe(TABLES_BY_TYPE, Feature.HIVE_2_OPTIONS, Feature.OLDER_EXPRESSIONS, Feature.DATE_STATISTICS)) {
            probe(FIELDS_IN_CONTEXT, Feature.DATE_STATISTICS);
        }
    }

    private void probeHive4Features() throws TException {
        boolean any = probe(WRITE_EVENTS, Feature.SOFT_DELETES);
        any |= probe(FIELDS, Feature.MANAGED_LOCATIONS, Feature.TRANSACTION_TYPES, Feature.BATCHED_EVENTS);
        any = any || probe(SCHEDULED_QUERY);
        if (any) {
            features.addAll(List.of(Feature.ENGINE_STATISTICS, Feature.STATISTICS_MERGING));
        }
        if (any || probe(TABLES_EXT)) {
            // The expression format cannot be probed: the wrong format can crash the server.
            features.addAll(List.of(Feature.TABLE_TRANSLATION, Feature.SNAPSHOT_STATISTICS));
        } else {
            features.add(Feature.OLDER_EXPRESSIONS);
        }
    }

    /** Probes for a method and, if the server has it, records the features that it implies. */
    private boolean probe(HandshakeCall request, Feature... implied) throws TException {
        boolean known = handshake.hasMethod(request);
        if (known) {
            features.addAll(List.of(implied));
        }
        return known;
    }

    private boolean isAtLeast2310() throws TException {
        return features.contains(Feature.HIVE_2_OPTIONS)
                && setting(handshake.valueOf(SETTING_OF_2_3_10)).isPresent();
    }

    /** Falls back to Hive's default catalog if the server reports none, as another proxy may not. */
    private String defaultCatalog() throws TException {
        Object reported = features.contains(Feature.CATALOGS)
                ? handshake.resultOf(HandshakeCall.DEFAULT_CATALOG).value()
                : null;
        return setting(reported).map(Names::canonical).orElse(Target.DEFAULT_CATALOG);
    }

    private static Optional<String> setting(@Nullable Object answer) {
        return answer instanceof String value && !value.isBlank() && !value.equals(PLACEHOLDER)
                ? Optional.of(value)
                : Optional.empty();
    }
}
