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

/** One connection to a metastore's server, used by one call at a time. Answers come in the order of what was sent. */
final class BackendConnection {
    /** The watchdog must not get ahead of a read that gives up by itself. */
    private static final long GRACE_NANOS = Duration.ofSeconds(5).toNanos();

    final MetastoreUris.Address address;
    final Session.Identity identity;
    final KnownServers servers;

    /** What the server has said of itself, until it is identified. */
    final Map<Question, Question.Answer> heard = new HashMap<>();

    private final Sockets sockets;
    private final ThriftStream stream;
    private final Watchdog.Watch watch;
    private final Consumer<BackendConnection> onClose;
    private int sent;
    private int answered;
    private boolean inStep = true;
    private boolean retired;
    private volatile boolean abandoned;

    /** Since when an answer has been awaited; never, if none is. */
    volatile long waitingSince = Watchdog.NEVER;

    /** When it last finished a call. */
    volatile long answeredAt = Watchdog.now();

    /** The id of the thread that last gave it back to the pool; 0 while it is new. */
    long lastThread;

    volatile boolean resendable;

    /** Null until a call needs to know. */
    KnownServers.@Nullable Server server;

    BackendConnection(
            MetastoreUris.Address address,
            Session.Identity identity,
            KnownServers servers,
            Sockets sockets,
            Dialer.Connection top,
            Watchdog watchdog,
            Consumer<BackendConnection> onClose) {
        this.address = address;
        this.identity = identity;
        this.servers = servers;
        this.sockets = sockets;
        this.onClose = onClose;
        stream = new ThriftStream(top.input(), top.output(), servers.terms.dialect());
        watch = watchdog.watch(sockets::close);
    }

    /** @param more whether another call follows at once, with which this one may share a packet */
    void send(String method, Bytes arguments, boolean more, long deadline, Scratch scratch) throws TException {
        waitingSince = Watchdog.now();
        watch.until(deadline);
        try {
            stream.append(new TMessage(method, TMessageType.CALL, ++sent), arguments, scratch);
            // Layers are promised a flush for each call.
            if (!more || !servers.terms.layers().layers().isEmpty()) {
                stream.flush();
            }
        } catch (TTransportException e) {
            throw failure(e);
        }
    }

    /**
     * Reads the whole result struct of the oldest call that is unanswered.
     *
     * @param lingers whether it is left {@linkplain #isAbandoned open} at the deadline, which costs some system calls
     * @throws Broken if no answer came, whether or not the server got the call
     * @throws TApplicationException the server's own
     */
    Bytes receive(String method, long deadline, boolean lingers, Scratch scratch) throws TException {
        boolean timed = lingers && sockets.areWatchable();
        watch.until(timed ? deadline + GRACE_NANOS : deadline);
        sockets.readUntil(timed ? deadline : Watchdog.NEVER);
        try {
            TMessage header = stream.readHeader();
            if (header.seqid != answered + 1 || !header.name.equals(method)) {
                throw new Broken("it answered another call", false, null);
            }
            Bytes body = readAnswer(scratch);
            answered++;
            inStep = header.type != TMessageType.EXCEPTION;
            if (!inStep) {
                TApplicationException failure = TApplicationException.readFrom(Transports.binaryReader(body));
                // After any other, the server may have left part of the call unread, or be about to close.
                inStep = failure.getType() == TApplicationException.UNKNOWN_METHOD;
                throw failure;
            }
            return body;
        } catch (TTransportException e) {
            abandoned = sockets.hasReadGivenUp();
            throw failure(e);
        } catch (TProtocolException e) {
            throw new Broken("its answer is unreadable: " + e.getMessage(), false, e);
        } finally {
            watch.pause();
            sockets.readUntil(Watchdog.NEVER);
            stream.rest();
            if (!isWaiting()) {
                waitingSince = Watchdog.NEVER;
            }
        }
    }

    private TException failure(TTransportException e) {
        if (e.getCause() instanceof MetastoreLayer.RefusedException) {
            return new TurnedAway(String.valueOf(e.getMessage()));
        }
        boolean late = watch.hasExpired() || isAbandoned();
        return new Broken(late ? "it did not answer in time" : String.valueOf(e.getMessage()), late, e);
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
        heard.clear();
    }

    /** Whether a call has been sent whose answer is unread. */
    boolean isWaiting() {
        return sent != answered;
    }

    /** Without asking the server. False in doubt. */
    boolean isKnownOpen() {
        return sockets.areKnownOpen();
    }

    /** Whether wd has stopped waiting for an answer, and has left the socket open to see when the server is done. */
    boolean isAbandoned() {
        return abandoned;
    }

    boolean hasNews() {
        return sockets.haveNews();
    }

    /** Keeps it from going back to the pool. */
    void retire() {
        retired = true;
    }

    boolean isReusable() {
        return inStep && !retired && !isWaiting() && !watch.hasExpired();
    }

    /** Makes the call in flight fail as on a broken connection, if it can be sent again or nobody waits for it. */
    boolean abortIfHarmless() {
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

    /** The server is there, but would not run the call. */
    static final class TurnedAway extends ProxyException {
        TurnedAway(String reason) {
            super(reason);
        }
    }

    /** The connection failed. */
    static final class Broken extends TException {
        final boolean timedOut;

        Broken(String reason, boolean timedOut, @Nullable Throwable cause) {
            super(reason, cause);
            this.timedOut = timedOut;
        }
    }
}
