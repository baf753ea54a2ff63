package dev.wdproxy.distribution.harness;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.net.ServerSocket;
import java.net.Socket;

/** Runs in a client's JVM: answers each statement with its rows, or with the text of its failure. Argument: ENGINE */
public final class EngineMain {
    static final String CONNECT = "!connect ";

    private EngineMain() {}

    public static void main(String[] args) throws IOException, ReflectiveOperationException {
        try (ServerSocket listener = Loopback.listen(0)) {
            Engine engine = Class.forName(args[0])
                    .asSubclass(Engine.class)
                    .getConstructor()
                    .newInstance();
            System.out.println("Serving SQL on port " + listener.getLocalPort() + ".");
            try (Socket socket = listener.accept();
                    ObjectOutputStream out = new ObjectOutputStream(socket.getOutputStream());
                    ObjectInputStream in = new ObjectInputStream(socket.getInputStream())) {
                socket.setTcpNoDelay(true);
                while (true) {
                    out.writeObject(answer(engine, (String) in.readObject()));
                    out.flush();
                }
            }
        }
    }

    private static Object answer(Engine engine, String statement) {
        try {
            if (statement.startsWith(CONNECT)) {
                engine.connect(statement.substring(CONNECT.length()));
                return new String[0];
            }
            return engine.run(statement).toArray(String[]::new);
        } catch (Exception | LinkageError failure) {
            failure.printStackTrace();
            StringBuilder text = new StringBuilder(failure.toString());
            for (Throwable cause = failure.getCause(); cause != null; cause = cause.getCause()) {
                text.append("\nCaused by: ").append(cause);
            }
            return text.toString();
        }
    }
}
