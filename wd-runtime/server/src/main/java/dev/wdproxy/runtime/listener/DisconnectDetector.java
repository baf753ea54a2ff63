package dev.wdproxy.runtime.listener;

import dev.wdproxy.runtime.wire.SocketInput;
import java.util.function.BooleanSupplier;

/** Tells any thread that works for a client's call whether that client has gone. */
final class DisconnectDetector implements BooleanSupplier {
    private final SocketInput socket;
    private boolean inCall;
    private boolean gone;

    DisconnectDetector(SocketInput socket) {
        this.socket = socket;
    }

    /** Outside a call the client's own thread uses the socket, and a late leg of a fan-out must not look at it. */
    synchronized void setInCall(boolean value) {
        inCall = value;
    }

    @Override
    public synchronized boolean getAsBoolean() {
        gone = gone || (inCall && socket.hasEnded());
        return gone;
    }
}
