package dev.wdproxy.runtime.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wdproxy.spi.Caller;
import dev.wdproxy.spi.service.Service;
import dev.wdproxy.spi.service.ServiceContext;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.thrift.TException;

/** A small front door. A client sends a user's name, and gets the databases that this user sees. */
final class Door implements Service {
    public record Keys(int port, Set<String> users) {}

    final ServiceContext<Keys> context;
    private final Thread acceptor = new Thread(this::accept, "door");
    private ServerSocket socket;

    Door(ServiceContext<Keys> context) {
        this.context = context;
    }

    @Override
    public void start() throws IOException {
        socket = new ServerSocket();
        socket.bind(context.listenAddress(context.config().port()));
        acceptor.start();
    }

    private void accept() {
        while (!socket.isClosed()) {
            try (Socket client = socket.accept()) {
                String user = new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8)).readLine();
                client.getOutputStream().write(answer(user).getBytes(UTF_8));
            } catch (IOException closed) {
                // The loop's condition tells whether it was the client's socket or the server's.
            }
        }
    }

    private String answer(String user) {
        if (!context.config().users().contains(user)) {
            return "not a user";
        }
        try {
            Caller caller = new Caller(Optional.of(user), List.of(), Optional.empty());
            return String.join(",", context.plugin().client(caller).get_all_databases());
        } catch (TException e) {
            return e.getMessage();
        }
    }

    InetAddress address() {
        return socket.getInetAddress();
    }

    boolean isListening() {
        return acceptor.isAlive();
    }

    String ask(String user) throws IOException {
        try (Socket client = new Socket(address(), socket.getLocalPort())) {
            client.getOutputStream().write((user + "\n").getBytes(UTF_8));
            return new String(client.getInputStream().readAllBytes(), UTF_8);
        }
    }

    @Override
    public void close() throws IOException, InterruptedException {
        socket.close();
        acceptor.join();
    }
}
