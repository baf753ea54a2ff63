package dev.wdproxy.runtime.message;

import dev.wdproxy.spi.Caller;
import dev.wdproxy.spi.ProxyException;
import dev.wdproxy.spi.operation.ClientGeneration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a client has set on its connection. Only the connection's own thread changes it. */
public final class Session {
    /** As the layers or {@code set_ugi} named it. */
    private Caller named;

    /** Under which rules {@link #caller} was accepted. A reload may take a proxy user's rights away. */
    private @Nullable CallerResolver acceptedBy;

    private @Nullable ProxyException refusal;
    private volatile Caller caller;
    private volatile Identity identity;

    /** Null until a call shows one. */
    private volatile @Nullable ClientGeneration shown;

    public Session(Caller caller) {
        this(caller, Map.of());
    }

    private Session(Caller caller, Map<String, String> metaConf) {
        named = caller;
        this.caller = caller;
        identity = new Identity(caller.user(), caller.proof(), metaConf);
    }

    public Caller caller() {
        return caller;
    }

    public Identity identity() {
        return identity;
    }

    /** The caller for observers of a message that does not reach the chain. */
    public Caller confirmedCaller() {
        return acceptedBy == null ? onItsOwn(caller) : caller;
    }

    /** Why the caller may make no calls; null if it may. */
    public @Nullable ProxyException refusal() {
        return refusal;
    }

    /**
     * Takes the name in {@code set_ugi}. One that is refused stays, and so fails the calls that follow: Hive's client
     * ignores the refusal, and would go on with the rights of the proxy user, or of the metastore's own.
     */
    public void claim(String user, List<String> groups, CallerResolver users) throws ProxyException {
        named = named.isAuthenticated() ? named.actingFor(user) : named.claiming(user, groups);
        acceptedBy = null;
        identify(users);
        if (refusal != null) {
            throw refusal;
        }
    }

    /** Gives the caller its name, unless that was done under the same rules. */
    void identify(CallerResolver users) {
        if (acceptedBy == users) {
            return;
        }
        try {
            caller = users.identify(named);
            acceptedBy = users;
            refusal = null;
        } catch (ProxyException e) {
            caller = onItsOwn(named);
            acceptedBy = null;
            refusal = e;
        }
        identity = new Identity(caller.user(), caller.proof(), identity.metaConf());
    }

    /** A proxy user that has not been accepted is shown to observers as itself. */
    public static Caller onItsOwn(Caller caller) {
        return caller.proof()
                .flatMap(how -> how.proxyUser()
                        .map(own -> caller.provenAs(own, new Caller.Proof(how.method(), how.credential()))))
                .orElse(caller);
    }

    public void setMetaConf(Map<String, String> metaConf) {
        identity = new Identity(caller.user(), caller.proof(), metaConf);
    }

    /**
     * The generation of a call: its own, or else the connection's. A connection that has shown both is shared by several
     * clients, as another proxy's is, and says nothing about the next call.
     */
    ClientGeneration learn(ClientGeneration ofCall) {
        ClientGeneration before = shown;
        if (ofCall == ClientGeneration.UNKNOWN) {
            return before == null ? ofCall : before;
        }
        shown = before == null || before == ofCall ? ofCall : ClientGeneration.UNKNOWN;
        return ofCall;
    }

    /** A copy with one more override, to try it out before it is kept. */
    public Session withMetaConf(String key, String value) {
        Map<String, String> metaConf = new HashMap<>(identity.metaConf());
        metaConf.put(key, value);
        return new Session(caller, Map.copyOf(metaConf));
    }

    /** All that a metastore remembers of a connection. Calls with equal identities can share one. */
    public record Identity(Optional<String> user, Optional<Caller.Proof> proof, Map<String, String> metaConf) {}
}
