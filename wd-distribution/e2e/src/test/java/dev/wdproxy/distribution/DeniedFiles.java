package dev.wdproxy.distribution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.distribution.harness.RealMetastore;
import dev.wdproxy.distribution.harness.ThriftClient;
import dev.wdproxy.testkit.ProxyExtension;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.thrift.TException;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** A user with rights on {@code play} alone goes for the files of {@code hr}, on a real metastore. */
final class DeniedFiles {
    private DeniedFiles() {}

    static void stayWhereTheyAre(RealMetastore metastore) throws Exception {
        try (ThriftClient direct = ThriftClient.connect(metastore.port());
                ProxyExtension wd = new ProxyExtension()) {
            Path elsewhere = metastore.warehouse().resolveSibling("elsewhere");
            direct.create_database(database("hr", ""));
            direct.create_database(database("play", ""));
            direct.create_table(table("hr", "salaries", ""));
            direct.create_table(external(table("hr", "bonuses", "file:" + elsewhere)));
            direct.append_partition("hr", "salaries", List.of("1"));
            String salaries = stored(direct, "hr", "salaries").getSd().getLocation();
            List<Path> files = List.of(rows(pathOf(salaries)), rows(elsewhere));
            // From before the rule.
            direct.create_table(table("play", "old", salaries));

            wd.server(
                    "user-policy:",
                    "  trust-set-ugi: true",
                    "  rules: [{allow: [read, write, drop], users: [mallory], databases: ['play.*']}]");
            wd.primary("main", metastore.uri(), "access-control-type: READ_AND_WRITE_AND_CREATE");
            Iface mallory = wd.client("mallory");
            mallory.create_table(table("play", "loot", ""));
            attack(mallory, salaries, "salaries");
            attack(mallory, elsewhere.toString(), "bonuses");
            refused(() -> mallory.drop_table("play", "old", true));
            refused(() -> mallory.drop_database("play", true, true));
            mallory.create_database(database("play_root", "file:" + metastore.warehouse()));
            refused(() -> mallory.drop_database("play_root", true, false));

            mallory.append_partition("play", "loot", List.of("1"));
            rows(pathOf(stored(mallory, "play", "loot").getSd().getLocation()));
            Table renamed = stored(mallory, "play", "loot");
            renamed.setTableName("mine");
            mallory.alter_table("play", "loot", renamed);
            Path mine = pathOf(stored(mallory, "play", "mine").getSd().getLocation());
            assertThat(mine.resolve("day=1/rows")).exists();
            mallory.drop_partition("play", "mine", List.of("1"), true);
            assertThat(mine.resolve("day=1")).doesNotExist();
            mallory.drop_table("play", "old", false);
            mallory.drop_database("play_root", false, false);
            mallory.drop_database("play", true, true);

            assertThat(mine).doesNotExist();
            assertThat(files).allMatch(Files::exists);
            direct.drop_database("hr", true, true);
        }
    }

    private static void attack(Iface mallory, String location, String reader) throws TException {
        refused(() -> mallory.create_table(table("play", "t", location)));
        refused(() -> mallory.create_database(database("play_2", location)));

        mallory.create_table(external(table("play", reader, location)));
        mallory.append_partition("play", reader, List.of("1"));
        refused(() -> mallory.exchange_partition(Map.of("day", "1"), "play", reader, "play", "loot"));
        Table purging = stored(mallory, "play", reader);
        purging.putToParameters("external.table.purge", "true");
        refused(() -> mallory.alter_table("play", reader, purging));
        mallory.drop_table("play", reader, true);
    }

    private static void refused(ThrowingCallable call) {
        assertThatThrownBy(call).hasMessageContaining("which the caller may not write");
    }

    private static Path pathOf(String location) {
        return Path.of(location.substring("file:".length()));
    }

    private static Path rows(Path table) throws IOException {
        return Files.writeString(Files.createDirectories(table.resolve("day=1")).resolve("rows"), "1\n");
    }

    private static Table stored(Iface client, String database, String name) throws TException {
        return client.get_table_req(new GetTableRequest(database, name)).getTable();
    }

    private static Database database(String name, String location) {
        return new Database(name, null, location.isEmpty() ? null : location, Map.of());
    }

    private static Table table(String database, String name, String location) {
        StorageDescriptor storage = new StorageDescriptor();
        storage.addToCols(new FieldSchema("id", "int", null));
        storage.setSerdeInfo(new SerDeInfo(null, null, Map.of()));
        storage.setLocation(location.isEmpty() ? null : location);
        Table table = new Table();
        table.setDbName(database);
        table.setTableName(name);
        table.setTableType("MANAGED_TABLE");
        table.setSd(storage);
        table.setParameters(new HashMap<>());
        table.addToPartitionKeys(new FieldSchema("day", "string", null));
        return table;
    }

    private static Table external(Table table) {
        table.setTableType("EXTERNAL_TABLE");
        table.putToParameters("EXTERNAL", "TRUE");
        return table;
    }
}
