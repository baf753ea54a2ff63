package dev.wdproxy.distribution.conformance;

import dev.wdproxy.distribution.harness.Clients;
import dev.wdproxy.distribution.harness.HiveRelease;
import dev.wdproxy.distribution.harness.Spark;
import dev.wdproxy.distribution.harness.SqlSession;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** A real program, set up so that its warehouse folder is not its metastore's. */
enum Client {
    SPARK_3((uri, folder) -> Spark.start(uri, folder, spark(Map.of()))),
    SPARK_4((uri, folder) -> Spark.start4(uri, folder, spark(Map.of()))),
    HIVE_2((uri, folder) -> Clients.hiveCli("2.3.10", folder, hive(folder))),
    HIVE_4((uri, folder) -> Clients.hiveCli("4.0.1", folder, hive(folder))),
    TRINO((uri, folder) -> Clients.trino(folder)),
    ICEBERG((uri, folder) -> Spark.start(
            uri,
            folder,
            spark(Map.of(
                    "spark.sql.extensions", "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions")))),
    DELTA((uri, folder) -> Spark.withDelta(uri, folder, spark(Map.of()))),

    // These only read.
    DELTA_4_ON_HIVE2((uri, folder) -> Spark.withDelta4(HiveRelease.V2_3, uri, folder, spark(Map.of()))),
    DELTA_4_ON_HIVE3((uri, folder) -> Spark.withDelta4(HiveRelease.V3_1, uri, folder, spark(Map.of()))),
    DELTA_4_ON_HIVE4((uri, folder) -> Spark.withDelta4(HiveRelease.V4_0, uri, folder, spark(Map.of()))),
    ICEBERG_ON_HIVE2((uri, folder) -> Clients.icebergReader(HiveRelease.V2_3, folder)),
    ICEBERG_ON_HIVE3((uri, folder) -> Clients.icebergReader(HiveRelease.V3_1, folder)),
    ICEBERG_ON_HIVE4((uri, folder) -> Clients.icebergReader(HiveRelease.V4_0, folder));

    private interface Starter {
        SqlSession start(String uri, Path folder) throws IOException, InterruptedException;
    }

    @SuppressWarnings("ImmutableEnumChecker") // Each is a lambda with no state.
    private final Starter starter;

    Client(Starter starter) {
        this.starter = starter;
    }

    /** Spark needs a metastore from its start. The others wait to be connected. */
    SqlSession start(String uri, Path folder) throws IOException, InterruptedException {
        return starter.start(uri, folder);
    }

    static Path warehouse(Path folder) {
        return folder.resolve("warehouse");
    }

    private static Map<String, String> spark(Map<String, String> more) {
        Map<String, String> settings = new HashMap<>(more);
        settings.put("spark.hadoop.hive.exec.dynamic.partition.mode", "nonstrict");
        // Compiling each query takes longer than running it on a few rows.
        settings.put("spark.sql.codegen.wholeStage", "false");
        settings.put("spark.sql.codegen.factoryMode", "NO_CODEGEN");
        settings.put("spark.sql.adaptive.enabled", "false");
        return settings;
    }

    private static Map<String, String> hive(Path folder) {
        return Map.of(
                "hive.metastore.warehouse.dir", "file:" + warehouse(folder),
                "hive.exec.dynamic.partition.mode", "nonstrict",
                "hive.auto.convert.join", "false",
                "hive.strict.checks.cartesian.product", "false");
    }
}
