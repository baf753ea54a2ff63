package dev.wdproxy.distribution.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Real clients beside {@link Spark}. Each waits for {@link SqlSession#connect}, and can move on to another metastore. */
public final class Clients {
    private static final Map<String, String> LOCKING = Map.of(
            "hive.support.concurrency", "true",
            "hive.txn.manager", "org.apache.hadoop.hive.ql.lockmgr.DbTxnManager",
            // Or Hive 4 takes no lock on an external table.
            "hive.txn.ext.locking.enabled", "true");

    private Clients() {}

    /** HiveMetaStoreClient. It has no SQL; HiveClientEngine lists the statements that stand for its methods. */
    public static SqlSession hiveClient(String version, Path folder) throws IOException, InterruptedException {
        return SqlSession.start(Jvm.of(new Software("hive-" + version)), "HiveClientEngine", folder);
    }

    /** Hive's command line, with the transaction manager that keeps its locks in the metastore. */
    public static SqlSession hiveCli(String version, Path folder) throws IOException, InterruptedException {
        return hiveCli(version, folder, LOCKING);
    }

    /** Hive's command line with these settings of Hive's or Hadoop's. Its jobs run in its own JVM. */
    public static SqlSession hiveCli(String version, Path folder, Map<String, String> settings)
            throws IOException, InterruptedException {
        Jvm jvm = Jvm.of(new Software("hive-cli-" + version))
                .property("user.home", folder.toAbsolutePath())
                .properties(settings);
        return SqlSession.start(jvm, "HiveCliEngine", folder);
    }

    /** Iceberg's Java library on this release's client; see IcebergReadEngine. */
    public static SqlSession icebergReader(HiveRelease release, Path folder) throws IOException, InterruptedException {
        Jvm jvm = Jvm.of(release.software()).classPath(Spark.ICEBERG.classPath());
        return SqlSession.start(jvm, "IcebergReadEngine", folder);
    }

    /** Two Iceberg writers in a race; see IcebergRaceEngine. They use this release's client. */
    public static SqlSession icebergRace(HiveRelease release, Path folder) throws IOException, InterruptedException {
        Jvm jvm = Jvm.of(release.software()).classPath(Spark.ICEBERG.classPath());
        return SqlSession.start(jvm, "IcebergRaceEngine", folder);
    }

    /** Flink's SQL on its Hive catalog, with no cluster to run jobs. */
    public static SqlSession flink(Path folder) throws IOException, InterruptedException {
        return SqlSession.start(Jvm.of(new Software("flink-1.20")), "FlinkEngine", folder);
    }

    /** Trino on one node. It can write a table's files but not read them, for lack of a file system for "file:". */
    public static SqlSession trino(Path folder) throws IOException, InterruptedException {
        return SqlSession.start(onJava25("trino-476"), "TrinoEngine", folder);
    }

    /** Trino with its Iceberg connector; see TrinoIcebergEngine. */
    public static SqlSession trinoIceberg(Path folder) throws IOException, InterruptedException {
        return SqlSession.start(onJava25("trino-iceberg-476"), "TrinoIcebergEngine", folder);
    }

    /** Hudi's lock provider, on Hive 2's client; see HudiLockEngine. */
    public static SqlSession hudiLock(Path folder) throws IOException, InterruptedException {
        Jvm jvm = Jvm.of(new Software("spark-3.5")).classPath(new Software("hudi-1.0").classPath());
        return SqlSession.start(jvm, "HudiLockEngine", folder);
    }

    private static Jvm onJava25(String software) throws IOException, InterruptedException {
        String home = System.getenv("JAVA25_HOME");
        if (home == null || !Files.isExecutable(Path.of(home, "bin", "javac"))) {
            throw new IOException("Trino needs a JDK 25: set JAVA25_HOME to its folder");
        }
        return Jvm.of(new Software(software))
                .home(Path.of(home).toAbsolutePath())
                .options("--add-modules=jdk.incubator.vector");
    }
}
