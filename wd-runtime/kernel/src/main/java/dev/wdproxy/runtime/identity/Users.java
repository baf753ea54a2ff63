package dev.wdproxy.runtime.identity;

import dev.wdproxy.runtime.message.CallerResolver;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.Caller;
import dev.wdproxy.spi.ProxyException;
import dev.wdproxy.spi.config.HiveSettings;
import dev.wdproxy.spi.config.Settings;
import dev.wdproxy.spi.naming.Names;
import java.util.List;
import java.util.Optional;

/** Resolves callers' names and proxy users, in the same way for every front door. Each chain has its own. */
public final class Users implements CallerResolver {
    private final UserNames names;
    private final ProxyUsers proxyUsers;

    public Users(List<String> namePatterns, Settings settings, HiveSettings hive) {
        names = new UserNames(namePatterns, settings);
        proxyUsers = new ProxyUsers(hive);
    }

    /**
     * The caller as rules and metastores see it.
     *
     * @throws CallRefusedException if its name cannot be used, or it may not act for the user whom it names
     */
    @Override
    public Caller identify(Caller shown) throws ProxyException {
        if (shown.user().isEmpty()) {
            return shown;
        }
        String name = shown.user().get();
        if (shown.proof().isEmpty()) {
            return shown.claiming(UserNames.claimed(name), shown.groups());
        }
        Caller.Proof proof = shown.proof().get();
        if (proof.proxyUser().isEmpty()) {
            return shown.provenAs(names.proven(name), proof);
        }
        String own = names.proven(proof.proxyUser().get());
        Caller itself = shown.provenAs(own, new Caller.Proof(proof.method(), proof.credential()));
        // Hive's client gives its own full principal. But a proxy user may mean a namesake in another realm.
        if (name.equals(own) || (UserNames.shortened(name).equals(own) && !isProxyUser(itself))) {
            return itself;
        }
        String user = names.proven(name);
        if (user.equals(own)) {
            return itself;
        }
        if (proof.method().equals("token")) {
            // As in Hadoop: tokens are handed to jobs, so a token never allows impersonation.
            throw new CallRefusedException(
                    Names.quoted(own) + " may not act as " + Names.quoted(user) + " with a delegation token");
        }
        proxyUsers.authorize(own, shown.address(), user);
        // The credential is dropped, since with it a metastore would see the proxy user.
        return shown.provenAs(user, new Caller.Proof(proof.method(), Optional.empty(), Optional.of(own)));
    }

    /** Whether {@code hadoop.proxyuser.NAME.hosts} lists this caller's address. */
    public boolean isProxyUser(Caller caller) {
        return caller.user()
                .filter(user -> proxyUsers.isListed(user, caller.address()))
                .isPresent();
    }
}
