package dev.wdproxy.distribution.state;

import dev.wdproxy.distribution.harness.Child;
import dev.wdproxy.distribution.harness.Loopback;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.regex.Pattern;

/** With no option file, its tables are in Latin-1 and compare without regard to case. */
final class MariaDb extends SqlServer {
    private static final String SMALL_LOG = "--innodb-log-file-size=16M";

    MariaDb() throws IOException {}

    @Override
    String scheme() {
        return "mariadb";
    }

    @Override
    public void install() throws Exception {
        ProcessBuilder install = command(
                Path.of("/usr/bin/mariadb-install-db"),
                "mariadb-server",
                "--no-defaults",
                "--datadir=" + folder.resolve("data"),
                "--auth-root-authentication-method=normal",
                "--skip-test-db",
                SMALL_LOG);
        Child.run("mariadb-install-db", install, folder.resolve("install.log"));
        start();
        administer("CREATE DATABASE wd", "CREATE USER wd IDENTIFIED BY '" + PASSWORD + "'", "GRANT ALL ON wd.* TO wd");
    }

    @Override
    Child launch() throws Exception {
        ProcessBuilder mariadbd = command(
                Path.of("/usr/sbin/mariadbd"),
                "mariadb-server",
                "--no-defaults",
                "--datadir=" + folder.resolve("data"),
                "--socket=" + folder.resolve("socket"),
                "--bind-address=" + Loopback.HOST,
                "--port=" + port,
                "--skip-name-resolve",
                "--innodb-flush-log-at-trx-commit=2",
                SMALL_LOG);
        Child child = Child.start("mariadbd", mariadbd, folder.resolve("log"));
        child.awaitStart(Pattern.compile("ready for connections"));
        return child;
    }

    @Override
    String administratorsUrl() {
        return "jdbc:mariadb://" + Loopback.HOST + ":" + port + "/?user=root";
    }

    @Override
    String stopSignal() {
        return "TERM";
    }

    @Override
    void readOnly(boolean on) throws SQLException {
        administer("SET GLOBAL read_only = " + on);
    }
}
