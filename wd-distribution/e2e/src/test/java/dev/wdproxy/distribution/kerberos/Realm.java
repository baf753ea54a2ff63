package dev.wdproxy.distribution.kerberos;

import com.google.common.io.Closer;
import dev.wdproxy.distribution.harness.Build;
import dev.wdproxy.distribution.harness.Child;
import dev.wdproxy.distribution.harness.HiveRelease;
import dev.wdproxy.distribution.harness.Installation;
import dev.wdproxy.distribution.harness.Kerberised;
import dev.wdproxy.distribution.harness.RealMetastore;
import dev.wdproxy.distribution.harness.RunningWd;
import dev.wdproxy.distribution.harness.WdConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import org.apache.hadoop.minikdc.MiniKdc;

/** A KDC, two Kerberised metastores, and the packaged wd on the examples in docs/plugins/kerberos.md. */
final class Realm implements AutoCloseable {
    static final int TICKET_SECONDS = 10;

    final Kerberised software;

    private final Path folder;
    private final MiniKdc kdc;
    private final Installation installation;
    private final Path shortTickets;
    private final List<AutoCloseable> started = new CopyOnWriteArrayList<>();
    RealMetastore main;
    RealMetastore lake;

    Realm(Path folder) throws Exception {
        this.folder = folder;
        installation = Installation.unpack(folder);
        Properties conf = MiniKdc.createConf();
        conf.setProperty(MiniKdc.MIN_TICKET_LIFETIME, "1");
        kdc = new MiniKdc(conf, Files.createDirectories(folder.resolve("kdc")).toFile());
        kdc.start();
        Path keytab = folder.resolve("all.keytab");
        kdc.createPrincipal(keytab.toFile(), "wd/localhost", "hive/localhost", "lake/localhost", "alice", "bob", "hue");
        software = new Kerberised(kdc.getKrb5conf().toPath(), keytab);
        shortTickets = Files.writeString(
                folder.resolve("wd-krb5.conf"),
                Files.readString(software.krb5Conf())
                        .replace("[libdefaults]", "[libdefaults]\n    ticket_lifetime = " + TICKET_SECONDS + "s"));
    }

    RealMetastore startMain() throws Exception {
        main = own(software.metastore(HiveRelease.V4_0, folder.resolve("main"), 0, "hive", "authentication"));
        return main;
    }

    /** A second run keeps the port, and has forgotten all else. */
    RealMetastore startLake() throws Exception {
        int port = lake == null ? 0 : lake.port();
        lake = own(software.metastore(HiveRelease.V3_1, folder.resolve("lake" + port), port, "lake", "privacy"));
        return lake;
    }

    /** The page's blocks of YAML, with this realm's hosts and files in them. */
    String example(int index) throws IOException {
        return example("docs/plugins/kerberos.md", index);
    }

    String example(String path, int index) throws IOException {
        String page = Files.readString(Build.module().resolveSibling(path));
        return Pattern.compile("(?s)```yaml\n(.*?)```")
                .matcher(page)
                .results()
                .toList()
                .get(index)
                .group(1)
                .replace("wd.example.com", "localhost")
                .replace("/etc/wd/wd.keytab", software.keytab().toString())
                .replace("main.example.com:9083", "localhost:" + main.port())
                .replace("lake.example.com:9083", "localhost:" + lake.port());
    }

    RunningWd serve(String name, String server, String federation) throws Exception {
        return own(installation.serve(
                WdConfig.write(folder.resolve(name), server + "logging.level: {root: DEBUG}\n", federation),
                "-Xmx512m",
                "-XX:TieredStopAtLevel=1",
                "-Djava.security.krb5.conf=" + shortTickets));
    }

    /** What a command of wd prints; it must succeed. */
    String run(String server, String federation, String... arguments) throws Exception {
        WdConfig config = WdConfig.write(folder.resolve(arguments[0]), server, federation);
        ProcessBuilder command = Installation.script(installation.home().resolve("bin/wd"), config, arguments);
        command.environment().put("JAVA_OPTS", "-Djava.security.krb5.conf=" + shortTickets);
        Path log = config.folder().resolve("log");
        Child.run("wd " + arguments[0], command, log);
        return Files.readString(log);
    }

    <T extends AutoCloseable> T own(T resource) {
        started.add(resource);
        return resource;
    }

    @Override
    public void close() throws IOException {
        try (var closer = Closer.create()) {
            closer.register(kdc::stop);
            started.forEach(resource -> closer.register(() -> {
                try {
                    resource.close();
                } catch (Exception e) {
                    throw new IOException(e);
                }
            }));
        }
    }
}
