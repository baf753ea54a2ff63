package dev.wdproxy.plugin.kerberos;

import dev.wdproxy.plugin.kerberos.identity.Account;
import dev.wdproxy.plugin.kerberos.identity.Login;
import dev.wdproxy.plugin.kerberos.identity.Principal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivilegedExceptionAction;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.minikdc.MiniKdc;

/** One KDC for all tests, since the JDK reads krb5.conf once. It ends with the JVM. */
final class Kdc {
    static final String WD = "wd/localhost@EXAMPLE.COM";
    static final String HIVE = "hive/localhost@EXAMPLE.COM";
    static final String WD_ON_THIS_HOST =
            Principal.parse("proxy/_HOST@EXAMPLE.COM").onThisHost().toString();
    static final Path KEYTAB;
    static final KdcRelay RELAY;

    private static final Map<String, Login> LOGINS = new ConcurrentHashMap<>();

    static {
        try {
            Path folder = Files.createTempDirectory(Path.of("target").toAbsolutePath(), "kdc");
            MiniKdc kdc = new MiniKdc(MiniKdc.createConf(), folder.toFile());
            kdc.start();
            RELAY = new KdcRelay(kdc.getPort());
            String conf = Files.readString(kdc.getKrb5conf().toPath()).replace(":" + kdc.getPort(), ":" + RELAY.port());
            System.setProperty(
                    "java.security.krb5.conf",
                    Files.writeString(folder.resolve("relayed.conf"), conf).toString());
            KEYTAB = folder.resolve("all.keytab");
            String onThisHost = WD_ON_THIS_HOST.replace("@EXAMPLE.COM", "");
            kdc.createPrincipal(
                    KEYTAB.toFile(),
                    "wd/localhost",
                    "hive/localhost",
                    "front/localhost",
                    "HTTP/localhost",
                    onThisHost,
                    "alice",
                    "bob",
                    "hue");
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    private Kdc() {}

    static Account account(String principal) {
        return new Account(Principal.parse(principal), KEYTAB, "");
    }

    static <T> T as(String user, PrivilegedExceptionAction<T> action) throws IOException {
        return LOGINS.computeIfAbsent(user, name -> new Login(account(name), InstantSource.system()))
                .run(Duration.ofMinutes(1), action);
    }
}
