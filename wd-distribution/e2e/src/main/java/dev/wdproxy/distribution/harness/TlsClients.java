package dev.wdproxy.distribution.harness;

import java.io.IOException;
import java.nio.file.Path;

/** Real clients with {@code use.SSL}. */
public final class TlsClients {
    private TlsClients() {}

    /** As {@link Clients#hiveClient}. It reads the truststore anew for each connection, and tries only once. */
    public static SqlSession hiveClient(String version, Path folder, Path truststore, String password)
            throws IOException, InterruptedException {
        Jvm jvm = Jvm.of(new Software("hive-" + version))
                .property("hive.metastore.use.SSL", true)
                .property("hive.metastore.truststore.path", truststore)
                .property("hive.metastore.truststore.password", password)
                .property("hive.metastore.connect.retries", 1)
                .property("hive.metastore.client.connect.retry.delay", "0s");
        return SqlSession.start(jvm, "HiveClientEngine", folder);
    }
}
