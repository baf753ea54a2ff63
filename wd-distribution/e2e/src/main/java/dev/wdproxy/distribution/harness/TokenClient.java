package dev.wdproxy.distribution.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** Hive 4's HiveMetaStoreClient with a token in HMS_JWT, and other settings for each connection. */
public record TokenClient(SqlSession session, Path site) implements AutoCloseable {
    public static TokenClient start(String version, String token, Path folder)
            throws IOException, InterruptedException {
        Path conf = Files.createDirectories(folder.toAbsolutePath().resolve("conf"));
        Path site = Files.writeString(conf.resolve("hive-site.xml"), RealMetastore.hadoopXml(Map.of()));
        Jvm jvm =
                Jvm.of(new Software("hive-" + version)).classPath(List.of(conf)).environment("HMS_JWT", token);
        return new TokenClient(SqlSession.start(jvm, "HiveClientEngine", folder), site);
    }

    public SqlSession connect(String uri, Map<String, String> settings) throws IOException, SQLException {
        Files.writeString(site, RealMetastore.hadoopXml(settings));
        session.connect(uri);
        return session;
    }

    @Override
    public void close() throws IOException {
        session.close();
    }
}
