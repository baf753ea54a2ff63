package dev.wdproxy.runtime.message;

import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.Caller;
import dev.wdproxy.spi.FrontDoor;
import dev.wdproxy.spi.ProxyException;
import dev.wdproxy.spi.naming.Names;
import dev.wdproxy.spi.operation.ClientGeneration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a client has set on its connection. Safe on any thread, since a plugin's threads may share one client. */
public final class Session {
    private final FrontDoor frontDoor;
    /** Read without the lock, and replaced with it. */
    private volatile State state;
    /** Null until a call shows the client's generation. */
    private volatile @Nullable ClientGeneration shown;

    /** A session for wd's own calls. */
    public Session(Caller caller) {
        this(caller, FrontDoor.WD);
    }

    public Session(Caller caller, FrontDoor frontDoor) {
        this(caller, frontDoor, Map.of());
    }

    Session(Caller caller, FrontDoor frontDoor, Map<String, String> metaConf) {
        this.frontDoor = frontDoor;
        state = new State(caller, null, null, caller, new Identity(caller.user(), caller.proof(), metaConf));
    }

    FrontDoor frontDoor() {
        return frontDoor;
    }

    State state() {
        return state;
    }

    /** The caller to report for a message that does not reach the chain. */
    public Caller confirmedCaller() {
        State now = state;
        return now.acceptedBy() == null ? onItsOwn(now.caller()) : now.caller();
    }

    /**
     * Applies {@code set_ugi}. A name that the resolver refuses is kept, so that later calls fail too: Hive's client
     * ignores the refusal, and would otherwise go on with the rights of the proxy user or of the metastore's own user.
     */
    public synchronized void claim(String user, @Nullable List<String> groups, CallerResolver users)
            throws ProxyException {
        Caller caller = state.caller();
        boolean isItself =
                caller.proof().filter(how -> how.proxyUser().isEmpty()).isPresent();
        if (caller.user().isPresent() && !isItself && state.refusal() == null) {
            throw new CallRefusedException("this connection already belongs to "
                    + Names.quoted(caller.user().get()));
        }
        if (groups == null) {
            throw new CallRefusedException("it has no list of groups");
        }
        Caller named = state.named();
        ProxyException refusal = resolve(
                        named.isAuthenticated() ? named.actingFor(user) : named.claiming(user, groups), users)
                .refusal();
        if (refusal != null) {
            throw refusal;
        }
    }

    /** The state under these rules. The caller is resolved again after a reload, which may revoke a proxy user's rights. */
    State identify(CallerResolver users) {
        State now = state;
        if (now.acceptedBy() == users) {
            return now;
        }
        synchronized (this) {
            return resolve(state.named(), users);
        }
    }

    private State resolve(Caller named, CallerResolver users) {
        Caller caller;
        ProxyException refusal = null;
        try {
            caller = users.identify(named);
        } catch (ProxyException e) {
            caller = onItsOwn(named);
            refusal = e;
        }
        Identity identity =
                new Identity(caller.user(), caller.proof(), state.identity().metaConf());
        State resolved = new State(named, refusal == null ? users : null, refusal, caller, identity);
        state = resolved;
        return resolved;
    }

    /** A proxy user under its own name, as observers see it until it has been allowed to act for another user. */
    public static Caller onItsOwn(Caller caller) {
        return caller.proof()
                .flatMap(how -> how.proxyUser()
                        .map(own -> caller.provenAs(own, new Caller.Proof(how.method(), how.credential()))))
                .orElse(caller);
    }

    public synchronized void putMetaConf(String key, String value) {
        setMetaConf(state.identity().metaConfWith(key, value));
    }

    public synchronized void setMetaConf(Map<String, String> metaConf) {
        State old = state;
        Identity identity = new Identity(old.caller().user(), old.caller().proof(), metaConf);
        state = new State(old.named(), old.acceptedBy(), old.refusal(), old.caller(), identity);
    }

    /**
     * The generation that a call shows, or else the one that its connection has shown. A connection that has shown both
     * is shared by several clients, as another proxy's is, and says nothing about the next call.
     */
    ClientGeneration learn(ClientGeneration ofCall) {
        ClientGeneration before = shown;
        if (ofCall == ClientGeneration.UNKNOWN) {
            return before == null ? ofCall : before;
        }
        shown = before == null || before == ofCall ? ofCall : ClientGeneration.UNKNOWN;
        return ofCall;
    }

    /**
     * The session at one moment. A call keeps the state that it began with.
     *
     * @param named the caller as the transport or {@code set_ugi} named it
     * @param acceptedBy the rules that turned {@code named} into {@code caller}; null if none have yet
     * @param refusal why the caller may make no calls; null if it may
     */
    record State(
            Caller named,
            @Nullable CallerResolver acceptedBy,
            @Nullable ProxyException refusal,
            Caller caller,
            Identity identity) {}

    /** All that a metastore remembers of a connection. Calls with equal identities can share one. */
    public record Identity(Optional<String> user, Optional<Caller.Proof> proof, Map<String, String> metaConf) {
        Map<String, String> metaConfWith(String key, String value) {
            Map<String, String> changed = new HashMap<>(metaConf);
            changed.put(key, value);
            return Map.copyOf(changed);
        }
    }
}
