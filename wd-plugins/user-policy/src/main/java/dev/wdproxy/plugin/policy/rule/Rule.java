package dev.wdproxy.plugin.policy.rule;

import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.config.NotEmpty;
import dev.wdproxy.spi.naming.NamePattern;
import dev.wdproxy.support.identity.Network;
import java.util.List;
import java.util.Set;

/** One item of {@code user-policy.rules}. A list that is left out does not narrow the rule. */
public record Rule(
        @NotEmpty Set<Right> allow,
        @NotEmpty Set<Right> deny,
        @NotEmpty Set<String> users,
        @NotEmpty Set<String> groups,
        @NotEmpty List<Network> networks,
        @NotEmpty Set<String> metastores,
        @NotEmpty List<NamePattern> databases,
        @NotEmpty List<NamePattern> tables) {
    /** In {@link #users}, every caller that has a name. */
    public static final String ANY_USER = "*";

    public boolean denies() {
        return !deny.isEmpty();
    }

    public boolean covers(Metastore metastore) {
        return metastores.isEmpty() || metastores.stream().anyMatch(metastore.name()::equalsIgnoreCase);
    }
}
