package dev.wdproxy.testkit.sample;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wdproxy.spi.operation.Operation;
import dev.wdproxy.spi.operation.Operations;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TMessage;
import org.apache.thrift.protocol.TMessageType;

/**
 * A metastore on a loopback port that has every method of every version, holds no state, and answers with bytes. Any
 * thread may call any method; results are computed on its own threads, several at once.
 */
public final class SampleMetastore implements AutoCloseable {
    private static final Set<String> HOUSEKEEPING = Set.of("getVersion", "set_ugi");

    private final ServerSocket port;
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final ConcurrentLinkedQueue<Received> received = new ConcurrentLinkedQueue<>();
    private volatile Function<Received, byte[]> results;

    /** Starts it, answering every call with a sample result. */
    public SampleMetastore(Samples samples) {
        results = call -> samples.result(call.operation);
        try {
            port = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        inBackground(() -> {
            while (true) {
                Socket socket = port.accept();
                sockets.add(socket);
                inBackground(() -> serve(socket));
            }
        });
    }

    private void serve(Socket socket) throws IOException, TException {
        try (socket) {
            RawConnection connection = new RawConnection(socket);
            boolean started = false;
            while (true) {
                TMessage call = connection.readHeader();
                Received arrived = new Received(Operations.named(call.name), connection.readBody());
                byte[] result;
                // The first question for the start time is part of wd's set-up; a later one is a client's.
                boolean settingUp = call.name.equals("aliveSince") && !started;
                started |= settingUp;
                if (HOUSEKEEPING.contains(call.name) || settingUp || isQuestion(arrived)) {
                    boolean catalog = arrived.toString().contains("metastore.catalog.default");
                    result = new Samples("", "", catalog ? "hive" : "4.2.0").result(arrived.operation);
                } else {
                    received.add(arrived);
                    result = results.apply(arrived);
                }
                connection.write(new TMessage(call.name, TMessageType.REPLY, call.seqid), result);
            }
        }
    }

    /** wd asks a server for its default catalog, and one that is said to be Hive 2.3 for another setting. */
    private static boolean isQuestion(Received call) {
        return call.operation.name().equals("get_config_value")
                && call.toString().contains("wd_probe");
    }

    /** From now on, answers with these result structs. */
    public void answer(Function<Operation, byte[]> resultOf) {
        answerEach(call -> resultOf.apply(call.operation));
    }

    /** The same, for results that depend on the arguments. */
    public void answerEach(Function<Received, byte[]> resultOf) {
        results = resultOf;
    }

    /** Connections open now. It notices that a client has gone a moment after it closes. */
    public int openConnections() {
        return (int) sockets.stream().filter(socket -> !socket.isClosed()).count();
    }

    /** What has arrived since the last time, but for {@code getVersion} and a connection's set-up. */
    public List<Received> takeCalls() {
        List<Received> calls = new ArrayList<>();
        for (Received call = received.poll(); call != null; call = received.poll()) {
            calls.add(call);
        }
        return calls;
    }

    public String uri() {
        return "thrift://127.0.0.1:" + port.getLocalPort();
    }

    @Override
    public void close() throws IOException {
        port.close();
        for (Socket socket : sockets) {
            socket.close();
        }
    }

    private static void inBackground(Loop loop) {
        Thread thread = new Thread(
                () -> {
                    try {
                        loop.run();
                    } catch (IOException | TException closed) {
                        // The only way that either loop ends.
                    }
                },
                "sample-metastore");
        thread.setDaemon(true);
        thread.start();
    }

    @FunctionalInterface
    private interface Loop {
        void run() throws IOException, TException;
    }

    /** One call, as it arrived. Immutable, so safe on any thread. */
    public static final class Received {
        private final Operation operation;
        private final byte[] arguments;

        private Received(Operation operation, byte[] arguments) {
            this.operation = operation;
            this.arguments = arguments;
        }

        public Operation operation() {
            return operation;
        }

        public byte[] arguments() {
            return arguments.clone();
        }

        @Override
        public String toString() {
            return operation + " " + new String(arguments, UTF_8).replaceAll("[^ -~]+", " ");
        }
    }
}
