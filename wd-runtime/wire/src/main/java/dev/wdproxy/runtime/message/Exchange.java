package dev.wdproxy.runtime.message;

import dev.wdproxy.runtime.wire.Scratch;
import dev.wdproxy.spi.Caller;
import dev.wdproxy.spi.FrontDoor;
import dev.wdproxy.spi.Leg;
import dev.wdproxy.spi.ProxyException;
import dev.wdproxy.spi.operation.ClientGeneration;
import dev.wdproxy.spi.operation.Kind;
import dev.wdproxy.spi.operation.Operation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/** What one call of a client shares with all the calls that are made on its behalf. */
public final class Exchange {
    private final Session session;
    /** A snapshot: a late leg of a fan-out must not see what the client sets next. */
    private Session.State state;

    private final Scratch scratch;
    private final BooleanSupplier clientHasGone;
    private final boolean isCheck;
    private final List<RecordedLeg> legs = new ArrayList<>(1);
    private volatile boolean servesRead;
    private volatile boolean hasWritten;
    private volatile boolean hasApplied;
    private volatile ClientGeneration clientGeneration = ClientGeneration.UNKNOWN;
    private @Nullable Operation legacyOperation;

    /** For a caller within the process, which cannot disconnect. */
    public Exchange(Session session, Scratch scratch) {
        this(session, scratch, () -> false);
    }

    public Exchange(Session session, Scratch scratch, BooleanSupplier clientHasGone) {
        this(session, scratch, clientHasGone, false);
    }

    private Exchange(Session session, Scratch scratch, BooleanSupplier clientHasGone, boolean isCheck) {
        this.session = session;
        this.scratch = scratch;
        this.clientHasGone = clientHasGone;
        this.isCheck = isCheck;
        state = session.state();
    }

    /** For a call that is only checked. Nothing but reads may be sent on its behalf. */
    public static Exchange forCheck(Session session, Scratch scratch) {
        return new Exchange(session, scratch, () -> false, true);
    }

    /** A copy with its own session, for work that goes on after the client's call. */
    public Exchange detached(Scratch own) {
        return copy(identity().metaConf(), own);
    }

    /** A copy with its own session and one more setting, to try that before it is kept. */
    public Exchange withMetaConf(String key, String value) {
        return copy(identity().metaConfWith(key, value), scratch);
    }

    private Exchange copy(Map<String, String> metaConf, Scratch memory) {
        return new Exchange(new Session(caller(), frontDoor(), metaConf), memory, () -> false, isCheck);
    }

    public Session session() {
        return session;
    }

    public FrontDoor frontDoor() {
        return session.frontDoor();
    }

    public boolean isCheck() {
        return isCheck;
    }

    public Caller caller() {
        return state.caller();
    }

    public Session.Identity identity() {
        return state.identity();
    }

    /** Why the caller may make no calls; null if it may. */
    public @Nullable ProxyException refusal() {
        return state.refusal();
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

    /** Notes that a metastore has confirmed a change of its metadata. */
    public void noteApplied() {
        hasApplied = true;
    }

    boolean hasApplied() {
        return hasApplied;
    }

    /** True if the client has disconnected and no write was sent. After a write, the calls that finish or undo it go on. */
    public boolean isCancelled() {
        return !hasWritten && clientHasGone.getAsBoolean();
    }

    /** Notes the legacy method that the client called, if the chain will see its newer form. */
    void noteLegacyOperation(Operation sent) {
        legacyOperation = sent;
    }

    /** Resolves the caller's name under the current rules, before any interceptor sees it. */
    public void identify(CallerResolver users) {
        state = session.identify(users);
    }

    /** Notes the client's own call, as it enters the chain. */
    public void begin(ByteCall call) throws TException {
        servesRead = call.operation().kind() == Kind.READ;
        clientGeneration = session.learn(
                ClientGenerationDetector.in(call, legacyOperation == null ? call.operation() : legacyOperation));
    }

    ClientGeneration clientGeneration() {
        return clientGeneration;
    }

    boolean servesRead() {
        return servesRead;
    }

    public synchronized void record(RecordedLeg leg) {
        legs.add(leg);
    }

    synchronized List<Leg> legs() {
        // Observers ask on every call, and nearly every call has one leg.
        return legs.size() == 1
                ? List.of(legs.get(0).leg())
                : legs.stream().map(RecordedLeg::leg).toList();
    }
}
