package dev.wdproxy.runtime.message;

import dev.wdproxy.runtime.wire.Scratch;
import dev.wdproxy.spi.Caller;
import dev.wdproxy.spi.Leg;
import dev.wdproxy.spi.operation.ClientGeneration;
import dev.wdproxy.spi.operation.Kind;
import dev.wdproxy.spi.operation.Operation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/** What one call of a client shares with all the calls made on its behalf. */
public final class Exchange {
    private final Session session;
    private Caller caller;
    private Session.Identity identity;
    private final Scratch scratch;
    private final BooleanSupplier clientHasGone;
    private final List<RecordedLeg> trips = new ArrayList<>(1);
    private volatile boolean servesRead;
    private volatile boolean hasWritten;
    private volatile ClientGeneration clientGeneration = ClientGeneration.UNKNOWN;
    private @Nullable Operation liftedFrom;

    /** For a caller that cannot leave. */
    public Exchange(Session session, Scratch scratch) {
        this(session, scratch, () -> false);
    }

    public Exchange(Session session, Scratch scratch, BooleanSupplier clientHasGone) {
        this.clientHasGone = clientHasGone;
        this.session = session;
        // As of now: a late leg of a fan-out must not see what the client sets next.
        caller = session.caller();
        identity = session.identity();
        this.scratch = scratch;
    }

    public Session session() {
        return session;
    }

    public Caller caller() {
        return caller;
    }

    public Session.Identity identity() {
        return identity;
    }

    public Scratch scratch() {
        return scratch;
    }

    /** Notes that a metastore is sent something other than a read. */
    public void noteWrite() {
        hasWritten = true;
    }

    public boolean hasWritten() {
        return hasWritten;
    }

    /** Whether the client has gone and nothing is half done. Once a write is sent, whatever completes or undoes it is too. */
    public boolean isUnwanted() {
        return !hasWritten && clientHasGone.getAsBoolean();
    }

    /** Notes the method that the client called, where the chain is about to see another. */
    public void liftedFrom(Operation sent) {
        liftedFrom = sent;
    }

    /** Gives the caller its name under the rules in force, before any link sees it. */
    public void identify(CallerResolver users) {
        session.identify(users);
        caller = session.caller();
        identity = session.identity();
    }

    /** Notes the client's own call, as it enters the chain. */
    public void begin(ByteCall call) throws TException {
        servesRead = call.operation().kind() == Kind.READ;
        clientGeneration =
                session.learn(ClientGenerationDetector.in(call, liftedFrom == null ? call.operation() : liftedFrom));
    }

    ClientGeneration clientGeneration() {
        return clientGeneration;
    }

    boolean servesRead() {
        return servesRead;
    }

    public synchronized void record(RecordedLeg trip) {
        trips.add(trip);
    }

    synchronized List<Leg> legs() {
        // Observers ask on every call, and nearly every call has one leg.
        return trips.size() == 1
                ? List.of(trips.get(0).leg())
                : trips.stream().map(RecordedLeg::leg).toList();
    }
}
