import dev.wdproxy.distribution.harness.Engine;
import java.util.List;
import org.apache.hadoop.hive.ql.metadata.Hive;
import org.apache.spark.sql.SparkSession;

/** Spark starts on the metastore in its system properties, and keeps to one metastore for as long as a context lasts. */
public final class SparkEngine implements Engine {
    private static final String URIS = "spark.hadoop.hive.metastore.uris";

    private SparkSession spark = start();

    @Override
    public void connect(String metastoreUri) {
        if (!metastoreUri.equals(System.setProperty(URIS, metastoreUri))) {
            spark.stop();
            Hive.closeCurrent();
            spark = start();
        }
    }

    @Override
    public List<String> run(String statement) {
        return spark.sql(statement).collectAsList().stream()
                .map(row -> row.mkString(", "))
                .toList();
    }

    private static SparkSession start() {
        return SparkSession.builder()
                .enableHiveSupport()
                .config("spark.sql.catalog.ice", "org.apache.iceberg.spark.SparkCatalog")
                .config("spark.sql.catalog.ice.type", "hive")
                .config("spark.sql.catalog.ice.uri", System.getProperty(URIS))
                .config("spark.sql.catalog.ice.cache-enabled", false)
                .getOrCreate();
    }
}
