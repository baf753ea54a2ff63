package dev.wdproxy.distribution.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;

/** Runs in a metastore's JVM: creates Hive's schema in Derby, then hands over to Hive. Arguments: PORT SCRIPT... */
public final class MetastoreMain {
    static final String JDBC_URL = "jdbc:derby:memory:metastore;create=true";

    private MetastoreMain() {}

    public static void main(String[] args) throws IOException, SQLException, ReflectiveOperationException {
        // Hive's own scripts, because the schema that DataNucleus can generate lacks the lock and transaction tables.
        try (Connection derby = DriverManager.getConnection(JDBC_URL);
                Statement statement = derby.createStatement()) {
            for (int i = 1; i < args.length; i++) {
                for (String sql : script(args[i]).replaceAll("(?m)--.*$", "").split(";", -1)) {
                    if (!sql.isBlank()) {
                        statement.execute(sql);
                    }
                }
            }
        }
        Class.forName("org.apache.hadoop.hive.metastore.HiveMetaStore")
                .getMethod("main", String[].class)
                .invoke(null, (Object) new String[] {"-p", args[0]});
    }

    private static String script(String name) throws IOException {
        try (InputStream in = ClassLoader.getSystemResourceAsStream(name + ".derby.sql")) {
            return new String(requireNonNull(in, name).readAllBytes(), UTF_8);
        }
    }
}
