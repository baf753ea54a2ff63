package dev.wdproxy.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wdproxy.distribution.harness.HiveRelease;
import dev.wdproxy.distribution.harness.Installation;
import dev.wdproxy.distribution.harness.RealMetastore;
import dev.wdproxy.distribution.harness.RunningWd;
import dev.wdproxy.distribution.harness.Tables;
import dev.wdproxy.distribution.harness.ThriftClient;
import dev.wdproxy.distribution.harness.WdConfig;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.DropDatabaseRequest;
import org.apache.hadoop.hive.metastore.api.DropPartitionRequest;
import org.apache.hadoop.hive.metastore.api.DropTableRequest;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.GetPartitionsByFilterRequest;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What only a real server shows: how its database matches a pattern, and which files are left. */
@Tag("full")
class GenerationsIT {
    private static final String DB = "d";
    private static final List<String> VALUES =
            List.of("aab", "a%b", "a_b", "a.b", "a*b", "a+b", "a(b", "a[b", "a|b", "a'b", "a\\b");

    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource
    void eachClientKeepsItsMeaning(HiveRelease release) throws Exception {
        try (RealMetastore metastore = RealMetastore.start(release, folder.resolve("hive"));
                RunningWd wd = Installation.unpack(folder).serve(config(metastore));
                ThriftClient client = ThriftClient.connect(wd.port())) {
            client.create_database(new Database(DB, null, null, Map.of()));
            checkFilters(client);
            checkRename(client);
            checkDrops(client);
        }
    }

    private WdConfig config(RealMetastore metastore) throws Exception {
        return WdConfig.write(folder.resolve("conf"), "", """
                primary-meta-store:
                  name: main
                  remote-meta-store-uris: %s
                  access-control-type: READ_AND_WRITE_AND_CREATE
                """.formatted(metastore.uri()));
    }

    private static void checkFilters(ThriftClient client) throws TException {
        Table table = Tables.partitioned(DB, "t");
        table.setPartitionKeys(List.of(new FieldSchema("p", "string", ""), new FieldSchema("n", "int", "")));
        client.create_table(table);
        for (String value : VALUES) {
            client.append_partition(DB, "t", List.of(value, "01"));
        }
        for (String value : VALUES.subList(0, VALUES.size() - 1)) {
            assertThat(byOlder(client, "p like \"" + value.replace(".", "\\.") + ".*\""))
                    .containsExactly(value);
            assertThat(byHive4(client, "p like \"" + value.replaceAll("[%_]", "\\\\$0") + "%\""))
                    .containsExactly(value);
        }
        assertThat(byOlder(client, "p like \"a\\b.*\"")).contains("a\\b");
        // Escaped, since Hive 4 itself leaves the meaning of a lone backslash to its database.
        assertThat(byHive4(client, "p like \"a\\\\b%\"")).contains("a\\b");
        assertThat(byOlder(client, "n = 1")).hasSameSizeAs(VALUES);
        assertThat(byOlder(client, "p != \"a_b\"")).hasSize(VALUES.size() - 1).doesNotContain("a_b");
    }

    private static List<String> byOlder(ThriftClient client, String filter) throws TException {
        return firstValues(client.get_partitions_by_filter(DB, "t", filter, (short) -1));
    }

    private static List<String> byHive4(ThriftClient client, String filter) throws TException {
        GetPartitionsByFilterRequest request = new GetPartitionsByFilterRequest(DB, "t", filter);
        request.setCatName("hive");
        return firstValues(client.get_partitions_by_filter_req(request));
    }

    private static List<String> firstValues(List<Partition> partitions) {
        return partitions.stream().map(found -> found.getValues().get(0)).toList();
    }

    private void checkRename(ThriftClient client) throws Exception {
        Path file = create(client, "placed", Map.of());
        GetTableRequest older = new GetTableRequest(DB, "placed");
        older.unsetEngine();
        Table table = client.get_table_req(older).getTable();
        assertThat(table.getTableType()).isEqualTo("MANAGED_TABLE");

        table.setTableName("renamed");
        client.alter_table(DB, "placed", table);
        assertThat(file).exists();
        client.drop_table(DB, "renamed", true);
        assertThat(file).doesNotExist();
    }

    private void checkDrops(ThriftClient client) throws Exception {
        Map<String, String> purged = Map.of("EXTERNAL", "TRUE", "external.table.purge", "true");

        Path kept = create(client, "older", purged);
        client.drop_table(DB, "older", true);

        Path ofTable = create(client, "whole", purged);
        DropTableRequest table = new DropTableRequest(DB, "whole");
        table.setCatalogName("hive");
        table.setDeleteData(true);
        table.setDropPartitions(true);
        client.drop_table_req(table);
        assertThat(ofTable).doesNotExist();

        Path ofPartition = create(client, "part", purged);
        DropPartitionRequest partition = new DropPartitionRequest(DB, "part");
        partition.setCatName("hive");
        partition.setPartVals(List.of("a"));
        partition.setDeleteData(true);
        client.drop_partition_req(partition);
        assertThat(ofPartition).doesNotExist();
        assertThat(client.get_table_req(new GetTableRequest(DB, "part"))
                        .getTable()
                        .getTableType())
                .isEqualTo("EXTERNAL_TABLE");

        Path ofCascade = create(client, "cascaded", purged);
        Path external = create(client, "plain", Map.of("EXTERNAL", "TRUE"));
        DropDatabaseRequest database = new DropDatabaseRequest(DB, false, true, true);
        database.setCatalogName("hive");
        client.drop_database_req(database);
        assertThat(ofCascade).doesNotExist();
        assertThat(external).exists();
        assertThat(kept).exists();
    }

    /** A table outside its database's folder, with one partition. Returns that one's file. */
    private Path create(ThriftClient client, String name, Map<String, String> parameters) throws Exception {
        Table table = Tables.partitioned(DB, name);
        table.setPartitionKeys(List.of(new FieldSchema("p", "string", "")));
        table.setTableType(parameters.isEmpty() ? "MANAGED_TABLE" : "EXTERNAL_TABLE");
        table.setParameters(parameters);
        table.getSd().setLocation("file:" + folder.resolve(name));
        client.create_table(table);
        client.append_partition(DB, name, List.of("a"));
        return Files.writeString(folder.resolve(name).resolve("p=a/rows"), "1");
    }
}
