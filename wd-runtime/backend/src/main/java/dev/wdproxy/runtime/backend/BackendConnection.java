package dev.wdproxy.runtime.backend;

import dev.wdproxy.runtime.message.Session;
import dev.wdproxy.runtime.wire.Bytes;
import dev.wdproxy.runtime.wire.Scratch;
import dev.wdproxy.runtime.wire.ThriftStream;
import dev.wdproxy.runtime.wire.Transports;
import dev.wdproxy.runtime.wire.Watchdog;
import dev.wdproxy.spi.ProxyException;
import dev.wdproxy.spi.connect.Dialer;
import dev.wdproxy.spi.connect.MetastoreLayer;
import dev.wdproxy.spi.connect.MetastoreUris;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TMessage;
import org.apache.thrift.protocol.TMessageType;
import org.apache.thrift.protocol.TProtocolException;
import org.apache.thrift.transport.TTransportException;
import org.jspecify.annotations.Nullable;

/** One connection to a metastore server, used by one call at a time. Replies come in the order of the requests. */
final class BackendConnection {
    /** Delays the watchdog, so that it does not close the socket before a timed read has timed out by itself. */
    private static final long GRACE_NANOS = Duration.ofSeconds(5).toNanos();

    final MetastoreUris.Address address;
    final Session.Identity identity;
    final KnownServers servers;

    /** The results of handshake calls, cached until the server is identified. */
    final Map<HandshakeCall, HandshakeCall.Result> handshakeResults = new HashMap<>();

    private final Sockets sockets;
    private final ThriftStream stream;
    private final Watchdog.Watch watch;
    private final Consumer<BackendConnection> onClose;
    private int sent;
    private int answered;
    private boolean inSync = true;
    private boolean retired;
    private volatile boolean abandoned;

    /** When wd began to wait for a reply, or {@link Watchdog#NEVER} if it is not waiting. */
    volatile long waitingSince = Watchdog.NEVER;

    /** When this connection last finished a call. */
    volatile long lastUsedAt = Watchdog.now();

    /** The id of the thread that last returned this connection to the pool; 0 for a new connection. */
    long lastThread;

    /** True if the current call is safe to retry. */
    volatile boolean resendable;

    /** The server at the other end. Null until a call needs its abilities. */
    KnownServers.@Nullable Server server;

    BackendConnection(
            MetastoreUris.Address address,
            Session.Identity identity,
            KnownServers servers,
            Sockets sockets,
            Dialer.Connection streams,
            Watchdog watchdog,
            Consumer<BackendConnection> onClose) {
        this.address = address;
        this.identity = identity;
        this.servers = servers;
        this.sockets = sockets;
        this.onClose = onClose;
        stream = new ThriftStream(streams.input(), streams.output(), servers.settings.dialect());
        watch = watchdog.watch(sockets::close);
    }

    /**
     * Sends a request without waiting for the reply.
     *
     * @param more true if another request follows at once, so that the two can share a packet
     */
    void send(String method, Bytes arguments, boolean more, long deadline, Scratch scratch) throws TException {
        waitingSince = Watchdog.now();
        watch.until(deadline);
        try {
            stream.append(new TMessage(method, TMessageType.CALL, ++sent), arguments, scratch);
            // The SPI promises layers a flush after each call.
            if (!more || !servers.settings.layers().layers().isEmpty()) {
                stream.flush();
            }
        } catch (TTransportException e) {
            throw failure(e);
        }
    }

    /**
     * Reads the whole result struct of the oldest unanswered call.
     *
     * @param keepOpenOnTimeout true to leave the socket {@linkplain #isAbandoned open} at the deadline, which costs
     *     extra system calls
     * @throws FailedException if no reply came, whether or not the server got the call
     * @throws TApplicationException if the server replied with one
     */
    Bytes receive(String method, long deadline, boolean keepOpenOnTimeout, Scratch scratch) throws TException {
        boolean timedRead = keepOpenOnTimeout && sockets.areWatchable();
        watch.until(timedRead ? deadline + GRACE_NANOS : deadline);
        sockets.setReadDeadline(timedRead ? deadline : Watchdog.NEVER);
        try {
            TMessage header = stream.readHeader();
            if (header.seqid != answered + 1 || !header.name.equals(method)) {
                throw new FailedException("it answered another call", false, null);
            }
            Bytes body = readAnswer(scratch);
            answered++;
            inSync = header.type != TMessageType.EXCEPTION;
            if (!inSync) {
                TApplicationException failure = TApplicationException.readFrom(Transports.binaryReader(body));
                // After any other error, the server may have left part of the call unread, or be about to close.
                inSync = failure.getType() == TApplicationException.UNKNOWN_METHOD;
                throw failure;
            }
            return body;
        } catch (TTransportException e) {
            abandoned = sockets.hasReadTimedOut();
            throw failure(e);
        } catch (TProtocolException e) {
            throw new FailedException("its answer is unreadable: " + e.getMessage(), false, e);
        } finally {
            watch.pause();
            sockets.setReadDeadline(Watchdog.NEVER);
            stream.releaseBuffer();
            if (!isWaiting()) {
                waitingSince = Watchdog.NEVER;
            }
        }
    }

    private TException failure(TTransportException e) {
        if (e.getCause() instanceof MetastoreLayer.RefusedException) {
            return new RejectedException(String.valueOf(e.getMessage()));
        }
        boolean timedOut = watch.hasExpired() || isAbandoned();
        return new FailedException(
                timedOut ? "it did not answer in time" : String.valueOf(e.getMessage()), timedOut, e);
    }

    private Bytes readAnswer(Scratch scratch) throws TException {
        try {
            return stream.readBody(scratch, Long.MAX_VALUE);
        } catch (ProxyException e) {
            throw new ProxyException("the metastore ran the call, but its answer is lost: " + e.getMessage(), e);
        }
    }

    void identifiedAs(KnownServers.Server known) {
        server = known;
        handshakeResults.clear();
    }

    /** True if a call has been sent whose reply has not been read. */
    boolean isWaiting() {
        return sent != answered;
    }

    /** Checks the sockets without sending anything to the server. False if their state is unknown. */
    boolean isKnownOpen() {
        return sockets.areKnownOpen();
    }

    /** True if a call timed out and wd left the socket open, to see when the server finishes that call. */
    boolean isAbandoned() {
        return abandoned;
    }

    boolean hasInputOrClosed() {
        return sockets.haveInputOrClosed();
    }

    /** Prevents this connection from returning to the pool. */
    void retire() {
        retired = true;
    }

    boolean isReusable() {
        return inSync && !retired && !isWaiting() && !watch.hasExpired();
    }

    /**
     * Closes the sockets if the running call can be retried or is abandoned, so that it fails like a broken connection.
     */
    boolean abortIfRetryableOrAbandoned() {
        boolean aborts = (resendable || isAbandoned()) && waitingSince != Watchdog.NEVER;
        if (aborts) {
            sockets.close();
        }
        return aborts;
    }

    void close() {
        onClose.accept(this);
        watch.end();
        sockets.close();
    }

    /** The server is reachable, but a layer reports that it refused the call. */
    static final class RejectedException extends ProxyException {
        RejectedException(String reason) {
            super(reason);
        }
    }

    /** The connection broke, timed out or returned an unusable reply. */
    static final class FailedException extends TException {
        final boolean timedOut;

        FailedException(String reason, boolean timedOut, @Nullable Throwable cause) {
            super(reason, cause);
            this.timedOut = timedOut;
        }
    }
}
