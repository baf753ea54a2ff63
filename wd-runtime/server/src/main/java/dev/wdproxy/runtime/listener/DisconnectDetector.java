package dev.wdproxy.runtime.listener;

import dev.wdproxy.runtime.wire.SocketInput;
import java.util.function.BooleanSupplier;

/** Tells any thread that works for a client's call whether that client has disconnected. */
final class DisconnectDetector implements BooleanSupplier {
    private final SocketInput socket;
    private boolean inCall;
    private boolean gone;

    DisconnectDetector(SocketInput socket) {
        this.socket = socket;
    }

    /** Between calls the client's own thread reads the socket, so a fan-out task that finishes late must not touch it. */
    synchronized void setInCall(boolean value) {
        inCall = value;
    }

    @Override
    public synchronized boolean getAsBoolean() {
        gone = gone || (inCall && socket.hasEnded());
        return gone;
    }
}
