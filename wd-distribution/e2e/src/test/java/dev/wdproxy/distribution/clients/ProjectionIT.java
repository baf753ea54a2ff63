package dev.wdproxy.distribution.clients;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wdproxy.distribution.harness.HiveRelease;
import dev.wdproxy.distribution.harness.Installation;
import dev.wdproxy.distribution.harness.RunningWd;
import dev.wdproxy.distribution.harness.Tables;
import dev.wdproxy.distribution.harness.ThriftClient;
import dev.wdproxy.distribution.harness.WdConfig;
import java.util.List;
import org.apache.hadoop.hive.metastore.api.GetProjectionsSpec;
import org.apache.hadoop.hive.metastore.api.GetTablesRequest;
import org.apache.thrift.TException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Hive 4 can list tables by patterns, without their names. One metastore is here under each way of hiding. */
@Tag("full")
class ProjectionIT {
    private static final HiveRelease HIVE = HiveRelease.V4_0;

    private static String db;

    @AutoClose
    static RunningWd wd;

    @AutoClose
    static ThriftClient client;

    @BeforeAll
    static void start() throws Exception {
        Estate estate = Estate.shared();
        db = estate.createDatabase(HIVE);
        estate.createDatabase(HIVE, db + "x");
        try (ThriftClient direct = estate.direct(HIVE)) {
            direct.create_table(Tables.partitioned(db, "open"));
            direct.create_table(Tables.partitioned(db + "x", "secret"));
        }
        String server = """
                database-resolution: PREFIXED
                user-policy:
                  rules:
                  - {allow: [read], networks: [127.0.0.0/8]}
                  - {deny: [read], networks: [127.0.0.0/8], metastores: [policy], tables: [secret]}
                """;
        String federation = """
                primary-meta-store: {name: all, remote-meta-store-uris: '%1$s'}
                federated-meta-stores:
                - {name: policy, remote-meta-store-uris: '%1$s'}
                - {name: tables, remote-meta-store-uris: '%1$s', mapped-tables: [{database: %2$sx, mapped-tables: [open]}]}
                - {name: databases, remote-meta-store-uris: '%1$s', mapped-databases: ['.*[^x]']}
                """.formatted(estate.metastore(HIVE).uri(), db);
        wd = Installation.unpack(estate.folder("projection"))
                .serve(WdConfig.write(estate.folder("projection-wd"), server, federation));
        client = ThriftClient.connect(wd.port());
    }

    @Test
    void whereNothingIsHiddenBothAreFound() throws Exception {
        assertThat(folders(db + "*")).containsExactlyInAnyOrder("open", "secret");
    }

    @ParameterizedTest
    @CsvSource({"policy_", "tables_", "databases_"})
    void aPatternForTheDatabaseFindsNoHiddenTable(String prefix) throws Exception {
        assertThat(folders(prefix + db + "*")).containsExactly("open");
    }

    @ParameterizedTest
    @CsvSource({"policy_", "tables_"})
    void norDoesOneForTables(String prefix) throws Exception {
        assertThat(folders(prefix + db + "x")).isEmpty();
    }

    /** The last part of each table's location, which is the only field asked for. */
    private static List<String> folders(String database) throws TException {
        GetTablesRequest request = new GetTablesRequest(database);
        request.setTablesPattern("*");
        request.setProjectionSpec(new GetProjectionsSpec(List.of("sd.location"), null, null));
        return client.get_table_objects_by_name_req(request).getTables().stream()
                .map(table -> table.getSd().getLocation().replaceFirst(".*/", ""))
                .toList();
    }
}
