package dev.wdproxy.distribution.harness;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.net.Socket;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A SQL engine in a child JVM. The engine logs "Serving SQL on port N.", accepts one connection, and answers each
 * serialized statement with a String[] of rows, or with a String that describes the failure.
 */
public final class SqlSession implements AutoCloseable {
    private static final Pattern SERVING = Pattern.compile("Serving SQL on port (\\d+)\\.");

    private final Child engine;
    private final ObjectOutputStream out;
    private final ObjectInputStream in;

    SqlSession(Child engine) throws IOException, InterruptedException {
        this.engine = engine;
        Socket socket =
                Loopback.connect(Integer.parseInt(engine.awaitStart(SERVING).group(1)));
        socket.setSoTimeout(Math.toIntExact(Child.PATIENCE.toMillis()));
        out = new ObjectOutputStream(socket.getOutputStream());
        in = new ObjectInputStream(socket.getInputStream());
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
        throw new SQLException(answer.toString());
    }

    @Override
    public void close() throws IOException {
        engine.close();
        in.close();
    }
}
