package dev.wdproxy.distribution.harness;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.net.Socket;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Pattern;

/** A real client in a child JVM, where {@link EngineMain} passes each statement to its {@link Engine}. */
public final class SqlSession implements AutoCloseable {
    private static final Pattern SERVING = Pattern.compile("Serving SQL on port (\\d+)\\.");

    private final Child engine;
    private final ObjectOutputStream out;
    private final ObjectInputStream in;

    private SqlSession(Child engine) throws IOException, InterruptedException {
        this.engine = engine;
        Socket socket =
                Loopback.connect(Integer.parseInt(engine.awaitStart(SERVING).group(1)));
        socket.setSoTimeout(Math.toIntExact(Child.PATIENCE.toMillis()));
        socket.setTcpNoDelay(true);
        out = new ObjectOutputStream(socket.getOutputStream());
        in = new ObjectInputStream(socket.getInputStream());
    }

    static SqlSession start(Jvm jvm, String engine, Path folder) throws IOException, InterruptedException {
        return new SqlSession(jvm.compile(Software.SOURCES.resolve("engines/" + engine + ".java"), folder)
                .start(engine, folder, EngineMain.class.getName(), List.of(engine)));
    }

    /** Points the client at a metastore, and away from the last. That is quicker than another JVM. */
    public void connect(String metastoreUri) throws IOException, SQLException {
        sql(EngineMain.CONNECT + metastoreUri);
    }

    public Child process() {
        return engine;
    }

    /**
     * Runs one statement, and returns its rows with their columns separated by ", ".
     *
     * @throws SQLException if the engine reports a failure; the message includes its causes
     */
    public List<String> sql(String statement) throws IOException, SQLException {
        Object answer;
        try {
            out.writeObject(statement);
            out.flush();
            answer = in.readObject();
        } catch (IOException | ClassNotFoundException e) {
            throw engine.failure("gave no answer (" + e + ") to " + statement);
        }
        if (answer instanceof String[] rows) {
            return List.of(rows);
        }
        throw new SQLException(answer + "\nIn: " + statement);
    }

    @Override
    public void close() throws IOException {
        engine.close();
        in.close();
    }
}
