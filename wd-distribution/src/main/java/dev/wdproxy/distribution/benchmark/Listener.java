package dev.wdproxy.distribution.benchmark;

import dev.wdproxy.distribution.harness.Child;
import dev.wdproxy.distribution.harness.Loopback;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.regex.Pattern;
import org.apache.thrift.TException;

/** The accept loop of the backend and the relay: a free port, announced in the log, and a thread per connection. */
final class Listener {
    private static final Pattern ANNOUNCEMENT = Pattern.compile("Listening on port (\\d+)\\.");

    interface Handler {
        void handle(Socket connection) throws IOException, TException;
    }

    private Listener() {}

    /** Called in the child JVM. It never returns. */
    static void serve(Handler handler) throws IOException {
        try (ServerSocket listener = Loopback.listen(0)) {
            System.out.println("Listening on port " + listener.getLocalPort() + ".");
            while (true) {
                Socket connection = listener.accept();
                new Thread(() -> handle(handler, connection)).start();
            }
        }
    }

    /** Called in the parent. */
    static int awaitPort(Child process) throws IOException, InterruptedException {
        return Integer.parseInt(process.awaitStart(ANNOUNCEMENT).group(1));
    }

    private static void handle(Handler handler, Socket connection) {
        try (connection) {
            connection.setTcpNoDelay(true);
            handler.handle(connection);
        } catch (IOException | TException e) {
            System.out.println("A connection failed: " + e);
        }
    }
}
