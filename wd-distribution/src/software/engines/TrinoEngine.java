import dev.wdproxy.distribution.harness.Engine;
import io.trino.Session;
import io.trino.plugin.hive.HivePlugin;
import io.trino.testing.QueryRunner;
import io.trino.testing.StandaloneQueryRunner;
import io.trino.testing.TestingSession;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Each metastore gets a catalog of its own, which the session then uses. */
public final class TrinoEngine implements Engine {
    private final QueryRunner trino =
            new StandaloneQueryRunner(TestingSession.testSessionBuilder().build());
    private final Map<String, String> catalogs = new HashMap<>();
    private Session session;

    public TrinoEngine() {
        trino.installPlugin(new HivePlugin());
    }

    @Override
    public void connect(String metastoreUri) {
        session = TestingSession.testSessionBuilder()
                .setCatalog(catalogs.computeIfAbsent(metastoreUri, this::createCatalog))
                .setSchema("default")
                .build();
    }

    @Override
    public List<String> run(String statement) {
        return trino.execute(session, statement).getMaterializedRows().stream()
                .map(row -> row.getFields().stream().map(String::valueOf).collect(Collectors.joining(", ")))
                .toList();
    }

    private String createCatalog(String metastoreUri) {
        String name = "hive" + catalogs.size();
        trino.createCatalog(
                name,
                "hive",
                Map.of(
                        "hive.metastore.uri", metastoreUri,
                        "hive.metastore.thrift.client.read-timeout", "2m",
                        "hive.security", "allow-all",
                        // Hive 4 stores a new table as external.
                        "hive.non-managed-table-writes-enabled", "true",
                        "hive.temporary-staging-directory-enabled", "false",
                        "fs.native-local.enabled", "true",
                        "local.location", "/",
                        // So that an attempt to read a table's files fails, and does not give no rows.
                        "hive.recursive-directories", "true"));
        return name;
    }
}
