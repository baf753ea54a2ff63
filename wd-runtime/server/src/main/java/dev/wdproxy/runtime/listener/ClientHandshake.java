package dev.wdproxy.runtime.listener;

import dev.wdproxy.runtime.generation.Generations;
import dev.wdproxy.runtime.message.Session;
import dev.wdproxy.runtime.wire.Dialect;
import dev.wdproxy.runtime.wire.SocketInput;
import dev.wdproxy.runtime.wire.ThriftStream;
import dev.wdproxy.spi.Caller;
import dev.wdproxy.spi.FrontDoor;
import dev.wdproxy.spi.connect.ClientLayer;
import java.io.IOException;
import java.net.Socket;
import java.util.List;
import java.util.Optional;
import org.apache.thrift.TException;

/** Takes one client through the plugins' transport layers, such as TLS, and keeps the session of the caller they identify. */
final class ClientHandshake {
    private static final int BUFFER_SIZE = 8 * 1024;

    private final Generations generations;
    private final SocketInput raw;
    private ClientLayer.Client client;
    private String terms;
    private Caller caller;
    private Session session;

    ClientHandshake(Socket socket, Generations generations) throws IOException {
        this.generations = generations;
        Caller unknown = new Caller(Optional.empty(), List.of(), Optional.of(socket.getInetAddress()));
        raw = new SocketInput(socket.getChannel());
        terms = generations.terms();
        client = new ClientLayer.Client(raw, socket.getOutputStream(), () -> unknown);
        caller = unknown;
        session = new Session(unknown, FrontDoor.THRIFT);
    }

    boolean hasLayers() {
        return !terms.isEmpty();
    }

    /** Returns false if the client disconnects without sending anything, as a load balancer's probe does. */
    boolean run() throws IOException {
        if (!raw.awaitByte()) {
            return false;
        }
        try {
            client = generations.with(generation -> {
                terms = generation.transports().terms();
                try {
                    return generation.transports().accept(client);
                } catch (IOException e) {
                    throw new TException(e.getMessage(), e);
                }
            });
            return true;
        } catch (TException e) {
            throw new ClientLayer.RefusedException(String.valueOf(e.getMessage()));
        }
    }

    /** False once a reload has changed the layers, for example to require authentication that this client never passed. */
    boolean matchesCurrentLayers() {
        return terms.equals(generations.terms());
    }

    ThriftStream open(Dialect dialect) {
        return new ThriftStream(client.input(), client.output(), dialect, BUFFER_SIZE);
    }

    /** Waits on the raw socket, so that the transfer timeout also covers the layers' reading of a call's first bytes. */
    boolean awaitMessage(ThriftStream stream) throws IOException, TException {
        return hasLayers() ? !isBetweenMessages(stream) || raw.awaitByte() : stream.awaitMessage();
    }

    boolean isBetweenMessages(ThriftStream stream) throws IOException {
        return stream.isBetweenMessages() && client.input().available() + raw.available() == 0;
    }

    SocketInput socket() {
        return raw;
    }

    /** The session of the call that is being read. */
    Session session() {
        Caller now = client.caller().get();
        if (!now.equals(caller)) {
            caller = now;
            session = new Session(now, FrontDoor.THRIFT);
        }
        return session;
    }

    /** The caller, as far as it is known. A request that a layer refuses is not attributed to the previous caller. */
    Caller caller() {
        Caller now = client.caller().get();
        return now.equals(caller) ? session.confirmedCaller() : Session.onItsOwn(now);
    }
}
