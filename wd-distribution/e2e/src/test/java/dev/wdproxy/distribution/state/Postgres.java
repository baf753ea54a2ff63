package dev.wdproxy.distribution.state;

import dev.wdproxy.distribution.harness.Child;
import dev.wdproxy.distribution.harness.Loopback;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Objects;
import java.util.regex.Pattern;

public final class Postgres extends SqlServer {
    private static final File VERSIONS = new File("/usr/lib/postgresql");

    public Postgres() throws IOException {}

    @Override
    String scheme() {
        return "postgresql";
    }

    @Override
    public void install() throws Exception {
        Files.writeString(folder.resolve("password"), PASSWORD);
        // Not UTF-8, to show that the store does not depend on it.
        ProcessBuilder initdb = program(
                "initdb",
                "--pgdata=data",
                "--username=admin",
                "--pwfile=password",
                "--auth=scram-sha-256",
                "--encoding=LATIN1",
                "--locale=C",
                "--no-sync");
        Child.run("initdb", initdb, folder.resolve("install.log"));
        start();
        administer("CREATE USER wd PASSWORD '" + PASSWORD + "'", "CREATE DATABASE wd OWNER wd");
    }

    @Override
    Child launch() throws Exception {
        ProcessBuilder postgres =
                program("postgres", "-D", "data", "-h", Loopback.HOST, "-p", "" + port, "-k", "", "-F");
        Child child = Child.start("postgres", postgres, folder.resolve("log"));
        child.awaitStart(Pattern.compile("ready to accept connections"));
        return child;
    }

    @Override
    String administratorsUrl() {
        return "jdbc:postgresql://" + Loopback.HOST + ":" + port + "/postgres?user=admin&password=" + PASSWORD;
    }

    @Override
    String stopSignal() {
        return "INT";
    }

    @Override
    void readOnly(boolean on) throws SQLException {
        administer(
                "ALTER DATABASE wd SET default_transaction_read_only = " + on,
                "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = 'wd'");
    }

    private ProcessBuilder program(String name, String... arguments) throws IOException {
        Path newest = Arrays.stream(Objects.requireNonNullElse(VERSIONS.listFiles(), new File[0]))
                .filter(version -> new File(version, "bin/postgres").exists())
                .max(Comparator.comparing(version -> Double.parseDouble(version.getName())))
                .orElse(VERSIONS)
                .toPath();
        return command(newest.resolve("bin").resolve(name), "postgresql", arguments);
    }
}
