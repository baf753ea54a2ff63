package dev.wdproxy.distribution.benchmark;

import com.google.common.base.Splitter;
import dev.wdproxy.distribution.harness.Child;
import dev.wdproxy.distribution.harness.Loopback;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.thrift.TException;

/** The accept loops of the backend and the relay: free ports, announced in the log, and a thread per connection. */
final class Listener {
    private static final Pattern ANNOUNCEMENT = Pattern.compile("Listening on ports \\[(.+)]");

    interface Handler {
        void handle(Socket connection) throws IOException, TException;
    }

    private Listener() {}

    /** Called in the child JVM, which then serves until it is killed. */
    static void serve(int count, Handler handler) throws IOException {
        List<Integer> ports = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            ServerSocket listener = Loopback.listen(0);
            ports.add(listener.getLocalPort());
            new Thread(() -> accept(listener, handler)).start();
        }
        System.out.println("Listening on ports " + ports);
    }

    /** Called in the parent. */
    static List<Integer> awaitPorts(Child process) throws IOException, InterruptedException {
        return Splitter.on(", ")
                .splitToStream(process.awaitStart(ANNOUNCEMENT).group(1))
                .map(Integer::valueOf)
                .toList();
    }

    private static void accept(ServerSocket listener, Handler handler) {
        try (listener) {
            while (true) {
                Socket connection = listener.accept();
                new Thread(() -> handle(handler, connection)).start();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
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
