package dev.wdproxy.spi;

import dev.wdproxy.spi.config.Secret;
import java.net.InetAddress;
import java.util.List;
import java.util.Optional;

/**
 * Who is making a call. The runtime creates one for each connection, and a program that embeds wd creates its own. It
 * is immutable. After the {@link Stage#OBSERVE} stage, the user name is the one that metastores also see: it contains
 * no {@code @} or {@code /}.
 *
 * @param user the user name. Without a proof, this is only what the client claimed
 * @param groups the groups that the client claimed, which nobody has verified. Empty for an authenticated caller
 * @param address the client's address. Empty for calls from within the process
 * @param proof how the caller was authenticated. Empty if it was not
 */
public record Caller(Optional<String> user, List<String> groups, Optional<InetAddress> address, Optional<Proof> proof) {
    /** wd itself, or a program that embeds it. */
    public static final Caller INTERNAL = new Caller(Optional.empty(), List.of(), Optional.empty());

    public Caller {
        groups = List.copyOf(groups);
        if (proof.isPresent() && (user.orElse("").isEmpty() || !groups.isEmpty())) {
            throw new IllegalArgumentException("an authenticated caller has a name, and no claimed groups");
        }
    }

    /** Creates an unauthenticated caller. */
    public Caller(Optional<String> user, List<String> groups, Optional<InetAddress> address) {
        this(user, groups, address, Optional.empty());
    }

    public boolean isAuthenticated() {
        return proof.isPresent();
    }

    /** A copy of this caller that is authenticated as the given user. */
    public Caller provenAs(String name, Proof how) {
        return new Caller(Optional.of(name), List.of(), address, Optional.of(how));
    }

    /** A copy of this caller with an unverified name and groups. An authenticated caller is returned unchanged. */
    public Caller claiming(String name, List<String> claimedGroups) {
        return isAuthenticated() ? this : new Caller(Optional.of(name), claimedGroups, address);
    }

    /**
     * A copy of this caller that asks to impersonate a user. For an unauthenticated caller, that is only a claim. For
     * an authenticated one, the runtime refuses its calls unless the name is its own, or {@code hadoop.proxyuser.*}
     * allows it to impersonate that user.
     */
    public Caller actingFor(String name) {
        return proof.map(how -> provenAs(name, new Proof(how.method, how.credential, how.proxyUser.or(() -> user))))
                .orElseGet(() -> claiming(name, List.of()));
    }

    /**
     * How a caller was authenticated. Callers with different proofs never share a connection to a metastore.
     *
     * @param method such as {@code kerberos}, {@code token}, {@code certificate} or {@code jwt}
     * @param credential the credential that the client presented, if a metastore could verify it too
     * @param proxyUser the service that was actually authenticated, if it is impersonating the caller
     */
    public record Proof(String method, Optional<Secret> credential, Optional<String> proxyUser) {
        public Proof(String method, Optional<Secret> credential) {
            this(method, credential, Optional.empty());
        }

        public Proof(String method) {
            this(method, Optional.empty());
        }
    }
}
