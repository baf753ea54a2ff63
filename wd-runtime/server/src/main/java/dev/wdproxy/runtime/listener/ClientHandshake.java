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

/** One client's way through the plugins' layers, and the session of whoever they say is calling. */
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

    /** Returns false if the client leaves without a word, as a load balancer's probe does. */
    boolean shakeHands() throws IOException {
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

    /** A reload can ask more of clients than this one has shown. */
    boolean isCurrent() {
        return terms.equals(generations.terms());
    }

    ThriftStream open(Dialect dialect) {
        return new ThriftStream(client.input(), client.output(), dialect, BUFFER_SIZE);
    }

    /** Waits below the layers, so that the time that they take for a call's first bytes is limited too. */
    boolean awaitMessage(ThriftStream stream) throws IOException, TException {
        return hasLayers() ? !hasNothingRead(stream) || raw.awaitByte() : stream.awaitMessage();
    }

    boolean hasNothingRead(ThriftStream stream) throws IOException {
        return stream.hasNothingRead() && client.input().available() + raw.available() == 0;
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

    /** Who is calling, as far as that is known. A request that a layer refuses is not the previous caller's. */
    Caller caller() {
        Caller now = client.caller().get();
        return now.equals(caller) ? session.confirmedCaller() : Session.onItsOwn(now);
    }
}
