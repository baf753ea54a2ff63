package dev.wdproxy.distribution.benchmark;

import dev.wdproxy.distribution.harness.Child;
import dev.wdproxy.distribution.harness.Jvm;
import dev.wdproxy.distribution.harness.Loopback;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Copies bytes both ways without looking at them, in a JVM of its own: the least that any proxy can cost. */
public final class Relay implements Target {
    static final String NAME = "relay";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Endpoint start(Setup setup, Path folder) throws IOException, InterruptedException {
        long launched = System.nanoTime();
        Child process = Jvm.ofThisModule()
                .options(setup.heapOptions())
                .start(NAME, folder, Relay.class.getName(), List.of(String.valueOf(setup.tablePort())));
        return new Endpoint(
                NAME, Listener.awaitPorts(process).get(0), Catalog.DATABASE, Optional.of(process), launched);
    }

    /** The argument is the backend's port. */
    public static void main(String[] args) throws IOException {
        int backendPort = Integer.parseInt(args[0]);
        Listener.serve(1, client -> {
            Socket backend = Loopback.connect(backendPort);
            backend.setTcpNoDelay(true);
            new Thread(() -> copy(backend, client)).start();
            copy(client, backend);
        });
    }

    private static void copy(Socket from, Socket to) {
        try (from;
                to) {
            InputStream in = from.getInputStream();
            OutputStream out = to.getOutputStream();
            byte[] buffer = new byte[64 * 1024];
            for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
                out.write(buffer, 0, length);
            }
        } catch (IOException closedByTheOtherDirection) {
            // Either direction ends both, and the client notices.
        }
    }
}
