package dev.wdproxy.distribution.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Starts real software in the realm EXAMPLE.COM. One keytab holds the keys of everyone in it. */
public record Kerberised(Path krb5Conf, Path keytab) {
    /** A metastore with a token store of its own, in memory, which lets wd act as alice and bob. */
    public RealMetastore metastore(HiveRelease release, Path folder, int port, String service, String protection)
            throws IOException, InterruptedException {
        return metastore(release, folder, port, service, protection, Map.of());
    }

    public RealMetastore metastore(
            HiveRelease release, Path folder, int port, String service, String protection, Map<String, String> more)
            throws IOException, InterruptedException {
        Map<String, String> site = new HashMap<>(more);
        site.putAll(Map.of(
                "hive.metastore.sasl.enabled",
                "true",
                "hive.metastore.kerberos.principal",
                service + "/localhost@EXAMPLE.COM",
                "hive.metastore.kerberos.keytab.file",
                keytab.toString()));
        UnaryOperator<Jvm> inRealm = inRealm(
                folder,
                Map.of(
                        "hadoop.rpc.protection", protection,
                        "hadoop.proxyuser.wd.hosts", "*",
                        "hadoop.proxyuser.wd.users", "alice,bob"));
        return RealMetastore.start(release, folder, site, () -> port == 0 ? Loopback.freePort() : port, inRealm);
    }

    /** Hive's own client, from 3.1 on. The statements are those of KerberosEngine. */
    public SqlSession hiveClient(HiveRelease release, Path folder) throws IOException, InterruptedException {
        return SqlSession.start(inRealm(folder, Map.of()).apply(Jvm.of(release.software())), "KerberosEngine", folder);
    }

    public SqlSession spark(String user, String wdUri, Path folder) throws IOException, InterruptedException {
        // Hadoop's input formats want to know who would renew tokens, even for local files.
        UnaryOperator<Jvm> inRealm = inRealm(folder, Map.of("yarn.resourcemanager.principal", user));
        Map<String, String> settings = Map.of(
                "spark.hadoop.hive.metastore.sasl.enabled", "true",
                "spark.hadoop.hive.metastore.kerberos.principal", "wd/localhost@EXAMPLE.COM");
        return Spark.start(
                wdUri,
                folder,
                settings,
                jvm -> inRealm.apply(jvm)
                        .environment("KRB5PRINCIPAL", user)
                        .environment("KRB5KEYTAB", keytab.toString()));
    }

    private UnaryOperator<Jvm> inRealm(Path folder, Map<String, String> more) throws IOException {
        Map<String, String> site = new HashMap<>(more);
        site.put("hadoop.security.authentication", "kerberos");
        Path conf = Files.createDirectories(folder.toAbsolutePath().resolve("hadoop"));
        Files.writeString(conf.resolve("core-site.xml"), RealMetastore.hadoopXml(site));
        return jvm -> jvm.classPath(List.of(conf))
                .property("java.security.krb5.conf", krb5Conf)
                .environment("KRB5CCNAME", conf.resolve("no-tickets").toString())
                .options("--add-exports=java.security.jgss/sun.security.krb5=ALL-UNNAMED");
    }
}
