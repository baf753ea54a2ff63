package dev.wdproxy.runtime.backend;

import static dev.wdproxy.runtime.backend.Question.NOTHING;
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
 * Finds out a server's features. Hive 4 says which release it is. All earlier ones say "3.0", and vendors add parts of
 * later ones, so those are asked: a feature counts as there if the server has a read that came with it or after it.
 * Each read is of an object that does not exist, and only whether the method is known matters.
 */
final class Inquiry {
    private static final Question CATALOG = Question.probe(new get_catalog_args(new GetCatalogRequest(NOTHING)));
    private static final Question TABLES_BY_TYPE =
            Question.probe(new get_tables_by_type_args(NOTHING, NOTHING, "MANAGED_TABLE"));
    private static final Question FIELDS_IN_CONTEXT = Question.probe(
            new get_fields_with_environment_context_args(NOTHING, NOTHING, new EnvironmentContext(Map.of())));
    private static final Question WRITE_EVENTS = Question.probe(new get_all_write_event_info_args(writeEvents()));
    private static final Question FIELDS =
            Question.probe(new get_fields_req_args(new GetFieldsRequest(NOTHING, NOTHING)));
    private static final Question SCHEDULED_QUERY =
            Question.probe(new get_scheduled_query_args(new ScheduledQueryKey(NOTHING, NOTHING)));
    private static final Question TABLES_EXT =
            Question.probe(new get_tables_ext_args(new GetTablesExtRequest("hive", NOTHING, NOTHING, 0)));

    /** A server knows the defaults of its settings, and 2.3.10 added this one. */
    private static final Question SETTING_OF_2_3_10 = Question.setting("hive.metastore.client.connection.timeout");

    private final Handshake handshake;
    private final Terms terms;
    private final Set<Feature> features = EnumSet.of(Feature.FOLDERS);

    Inquiry(Handshake handshake, Terms terms) {
        this.handshake = handshake;
        this.terms = terms;
    }

    private static GetAllWriteEventInfoRequest writeEvents() {
        GetAllWriteEventInfoRequest events = new GetAllWriteEventInfoRequest(0);
        events.setDbName(NOTHING);
        return events;
    }

    /** The release that a server reports, if that can be believed. */
    static Optional<HiveVersion> stated(String reported) {
        if (reported.startsWith("4.0.")) {
            return Optional.of(reported.startsWith("4.0.0") ? V4_0_0 : V4_0_1);
        }
        return reported.matches("([4-9]|\\d\\d+)\\..*")
                ? Optional.of(reported.startsWith("4.1.") ? V4_1 : V4_2)
                : Optional.empty();
    }

    /** A pinned server is taken for exactly that release. Any other may have any method, until it says otherwise. */
    Abilities run() throws TException {
        String reported = String.valueOf(handshake.valueOf(Question.VERSION));
        Optional<HiveVersion> release = terms.pinnedVersion().or(() -> stated(reported));
        Set<Operation> missing = Set.of();
        HiveVersion version;
        if (release.isPresent()) {
            version = release.get();
            Abilities apache = Abilities.of(version);
            features.addAll(apache.features());
            missing = terms.pinnedVersion().isPresent() ? apache.missing() : missing;
        } else {
            version = ask();
        }
        Optional<Boolean> vouched = terms.enforcesAlterConditions();
        if (vouched.isPresent() ? vouched.get() : version == V2_3 && isAtLeast2310()) {
            features.add(Feature.ALTER_CONDITIONS);
        }
        return new Abilities(version, features, missing, defaultCatalog());
    }

    private HiveVersion ask() throws TException {
        handshake.askAhead(List.of(
                CATALOG,
                TABLES_BY_TYPE,
                FIELDS_IN_CONTEXT,
                WRITE_EVENTS,
                FIELDS,
                SCHEDULED_QUERY,
                TABLES_EXT,
                SETTING_OF_2_3_10,
                Question.DEFAULT_CATALOG));
        if (!knows(CATALOG, Feature.CATALOGS)) {
            askAboutHive2();
            return V2_3;
        }
        features.addAll(List.of(Feature.DATE_STATISTICS, Feature.HIVE_2_OPTIONS));
        askAboutHive4();
        return V3_1;
    }

    private void askAboutHive2() throws TException {
        // Releases before 2.3 have other versions of Kryo and of the classes in an expression.
        if (!knows(TABLES_BY_TYPE, Feature.HIVE_2_OPTIONS, Feature.OLDER_EXPRESSIONS, Feature.DATE_STATISTICS)) {
            knows(FIELDS_IN_CONTEXT, Feature.DATE_STATISTICS);
        }
    }

    private void askAboutHive4() throws TException {
        boolean any = knows(WRITE_EVENTS, Feature.SOFT_DELETES);
        any |= knows(FIELDS, Feature.MANAGED_LOCATIONS, Feature.TRANSACTION_TYPES, Feature.BATCHED_EVENTS);
        any = any || knows(SCHEDULED_QUERY);
        if (any) {
            features.addAll(List.of(Feature.ENGINE_STATISTICS, Feature.STATISTICS_MERGING));
        }
        if (any || knows(TABLES_EXT)) {
            // Which expressions it reads cannot be asked: the wrong format can crash it.
            features.addAll(List.of(Feature.TABLE_TRANSLATION, Feature.SNAPSHOT_STATISTICS));
        } else {
            features.add(Feature.OLDER_EXPRESSIONS);
        }
    }

    /** Whether the server has the method, in which case it has these features. */
    private boolean knows(Question probe, Feature... shown) throws TException {
        boolean known = handshake.knows(probe);
        if (known) {
            features.addAll(List.of(shown));
        }
        return known;
    }

    private boolean isAtLeast2310() throws TException {
        return features.contains(Feature.HIVE_2_OPTIONS)
                && setting(handshake.valueOf(SETTING_OF_2_3_10)).isPresent();
    }

    /** A server that will not tell, as another proxy may not, is taken to have Hive's default. */
    private String defaultCatalog() throws TException {
        Object told = features.contains(Feature.CATALOGS)
                ? handshake.answerTo(Question.DEFAULT_CATALOG).value()
                : null;
        return setting(told).map(Names::canonical).orElse(Target.DEFAULT_CATALOG);
    }

    private static Optional<String> setting(@Nullable Object answer) {
        return answer instanceof String value && !value.isBlank() && !value.equals(NOTHING)
                ? Optional.of(value)
                : Optional.empty();
    }
}
