package dev.wdproxy.distribution.state;

import dev.wdproxy.distribution.harness.Child;
import dev.wdproxy.distribution.harness.Folders;
import dev.wdproxy.distribution.harness.Loopback;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** A database server from Debian's package, on loopback and in a temporary folder, with a database and a user "wd". */
public abstract class SqlServer implements AutoCloseable {
    static final String PASSWORD = "hunter2-of-wd";

    /** Both servers refuse to run as root. */
    private static final boolean ROOT = System.getProperty("user.name").equals("root");

    final Path folder = Files.createTempDirectory("wd-sql");
    public final int port = Loopback.freePort();
    private Child process;

    SqlServer() throws IOException {
        if (ROOT) {
            Files.setOwner(
                    folder,
                    folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
        }
    }

    /** The word after "jdbc:". */
    abstract String scheme();

    /** Makes the data folder, starts the server, and adds the database and the user. */
    public abstract void install() throws Exception;

    abstract Child launch() throws Exception;

    abstract String administratorsUrl();

    /** The signal on which the server closes its clients' connections and ends. */
    abstract String stopSignal();

    /** Holds for connections that are open too. */
    abstract void readOnly(boolean on) throws SQLException;

    String url(int through) {
        return "jdbc:" + scheme() + "://" + Loopback.HOST + ":" + through + "/wd";
    }

    /** The line of a server file that keeps the state store here. */
    public String stateKeys(String more) {
        return "jdbc-state: {url: '%s', user: wd, password: '%s', %s}\n".formatted(url(port), PASSWORD, more);
    }

    Connection connect() throws SQLException {
        return DriverManager.getConnection(url(port), "wd", PASSWORD);
    }

    /** Runs statements as the user "wd". */
    void execute(String... statements) throws SQLException {
        execute(connect(), statements);
    }

    void administer(String... statements) throws SQLException {
        execute(DriverManager.getConnection(administratorsUrl()), statements);
    }

    void start() throws Exception {
        if (process == null) {
            process = launch();
        }
    }

    public void stop() throws IOException, InterruptedException {
        if (process != null) {
            try (Child stopping = process) {
                process = null;
                String pid = Long.toString(stopping.handle().pid());
                ProcessBuilder kill = new ProcessBuilder("sh", "-c", "kill -s \"$0\" \"$1\"", stopSignal(), pid);
                Child.run("kill", kill, folder.resolve("kill.log"));
                stopping.awaitExit();
            }
        }
    }

    @Override
    public void close() throws IOException {
        try {
            stop();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            Folders.delete(folder);
        }
    }

    ProcessBuilder command(Path program, String debianPackage, String... arguments) throws IOException {
        if (!Files.isExecutable(program)) {
            throw new IOException(program + " is missing; install the package " + debianPackage);
        }
        List<String> command = new ArrayList<>();
        if (ROOT) {
            command.addAll(List.of("setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"));
        }
        command.add(program.toString());
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command).directory(folder.toFile());
    }

    private static void execute(Connection connection, String... statements) throws SQLException {
        try (connection;
                Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }
}
