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

/** Gives each caller its one name, whichever way it came in, under one reading of the configuration. */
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
        // Hive's client names itself by its whole principal. From a proxy user, that may be someone else's name.
        if (name.equals(own) || (UserNames.shortened(name).equals(own) && !isProxyUser(itself))) {
            return itself;
        }
        String user = names.proven(name);
        if (user.equals(own)) {
            return itself;
        }
        if (proof.method().equals("token")) {
            // As in Hadoop: a token travels with jobs, and stands for its owner alone.
            throw new CallRefusedException(
                    Names.quoted(own) + " may not act as " + Names.quoted(user) + " with a delegation token");
        }
        proxyUsers.authorize(own, shown.address(), user);
        // Without the credential, which a metastore would take for the proxy user's.
        return shown.provenAs(user, new Caller.Proof(proof.method(), Optional.empty(), Optional.of(own)));
    }

    /** Whether {@code hadoop.proxyuser.NAME.hosts} lists this caller where it is. */
    public boolean isProxyUser(Caller caller) {
        return caller.user()
                .filter(user -> proxyUsers.isListed(user, caller.address()))
                .isPresent();
    }
}
