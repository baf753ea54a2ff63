import dev.wdproxy.distribution.harness.Engine;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.catalog.hive.HiveCatalog;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;
import org.apache.hadoop.hive.conf.HiveConf;

public final class FlinkEngine implements Engine {
    private HiveCatalog catalog;
    private TableEnvironment flink;

    @Override
    public void connect(String metastoreUri) {
        if (catalog != null) {
            catalog.close();
        }
        HiveConf conf = new HiveConf();
        conf.set("hive.metastore.uris", metastoreUri);
        catalog = new HiveCatalog("hive", "default", conf, "2.3.10");
        flink = TableEnvironment.create(EnvironmentSettings.inBatchMode());
        flink.registerCatalog("hive", catalog);
        flink.useCatalog("hive");
    }

    @Override
    public List<String> run(String statement) throws Exception {
        List<String> rows = new ArrayList<>();
        try (CloseableIterator<Row> result = flink.executeSql(statement).collect()) {
            result.forEachRemaining(row -> rows.add(IntStream.range(0, row.getArity())
                    .mapToObj(column -> String.valueOf(row.getField(column)))
                    .collect(Collectors.joining(", "))));
        }
        return rows;
    }
}
