import dev.wdproxy.distribution.harness.Engine;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.hive.HiveCatalog;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;

/**
 * The statement is "TABLE OWNER_URI OWN_NAME ROUNDS". It creates the table, and in each round commits one file through
 * the connected metastore and one directly on the owner, both at once. The rows are the files that the table ends with.
 */
public final class IcebergRaceEngine implements Engine {
    private static final Schema SCHEMA = new Schema(Types.NestedField.required(1, "id", Types.IntegerType.get()));
    private static final Map<String, String> PERSISTENCE =
            Map.of("commit.retry.num-retries", "100", "commit.retry.min-wait-ms", "10");

    private HiveCatalog proxied;

    @Override
    public void connect(String metastoreUri) {
        proxied = catalog("proxied", metastoreUri);
    }

    @Override
    public List<String> run(String statement) throws Exception {
        String[] words = statement.split(" ");
        Table first = proxied.createTable(
                TableIdentifier.parse(words[0]), SCHEMA, PartitionSpec.unpartitioned(), PERSISTENCE);
        Table second = catalog("direct", words[1]).loadTable(TableIdentifier.parse(words[2]));
        for (int round = 0; round < Integer.parseInt(words[3]); round++) {
            Phaser start = new Phaser(2);
            CompletableFuture.allOf(append(first, "proxied-" + round, start), append(second, "direct-" + round, start))
                    .get();
        }
        second.refresh();
        List<String> files = new ArrayList<>();
        try (CloseableIterable<FileScanTask> tasks = second.newScan().planFiles()) {
            tasks.forEach(task -> files.add(task.file().location()));
        }
        return files;
    }

    private static CompletableFuture<Void> append(Table table, String file, Phaser start) {
        Runnable commit = () -> {
            start.arriveAndAwaitAdvance();
            table.newFastAppend()
                    .appendFile(DataFiles.builder(table.spec())
                            .withPath(file)
                            .withFormat("parquet")
                            .withFileSizeInBytes(1)
                            .withRecordCount(1)
                            .build())
                    .commit();
        };
        return CompletableFuture.runAsync(commit, task -> new Thread(task).start());
    }

    /** Iceberg's lock within a JVM goes by the catalog's name, so only the metastore keeps these two apart. */
    private static HiveCatalog catalog(String name, String uri) {
        HiveCatalog catalog = new HiveCatalog();
        catalog.setConf(new Configuration());
        catalog.initialize(name, Map.of("uri", uri));
        return catalog;
    }
}
