package dev.wdproxy.runtime.identity;

import static dev.wdproxy.spi.naming.Names.quoted;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.ProxyException;
import dev.wdproxy.spi.config.HiveSettings;
import dev.wdproxy.support.identity.GroupCommand;
import java.net.InetAddress;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The rules {@code hadoop.proxyuser.*}, read as Hadoop reads them. */
final class ProxyUsers {
    private static final Pattern RULE = Pattern.compile("hadoop\\.proxyuser\\.(.+)\\.(users|groups|hosts)");
    private static final String STATIC_GROUPS = "hadoop.user.group.static.mapping.overrides";
    private static final String GROUP_MAPPING = "hadoop.security.group.mapping";
    private static final Splitter ITEMS =
            Splitter.onPattern("[,\n]").trimResults().omitEmptyStrings();

    private final Map<String, Listed> users = new HashMap<>();
    private final Map<String, Listed> groups = new HashMap<>();
    private final Map<String, Hosts> hosts = new HashMap<>();
    private final Map<String, Set<String>> staticGroups = new HashMap<>();
    private final GroupCommand host = new GroupCommand(List.of(), Duration.ofSeconds(10));

    /** Cached for five minutes, as in Hadoop, because Trino opens a connection for each call. */
    private final Cache<String, Set<String>> hostGroups = CacheBuilder.newBuilder()
            .maximumSize(2_000)
            .expireAfterWrite(Duration.ofMinutes(5))
            .build();

    /** A star is a wildcard only where it is the whole value. */
    private record Listed(boolean all, Set<String> names) {
        static final Listed NOBODY = new Listed(false, Set.of());

        static Listed of(String value) {
            return value.strip().equals("*") ? new Listed(true, Set.of()) : new Listed(false, items(value));
        }
    }

    ProxyUsers(HiveSettings settings) {
        settings.restricts(STATIC_GROUPS);
        for (String override : settings.get(STATIC_GROUPS).orElse("").split(";", -1)) {
            String[] sides = override.split("=", 2);
            staticGroups.put(sides[0].strip(), items(sides.length > 1 ? sides[1] : ""));
        }
        settings.all().forEach((key, value) -> {
            Matcher rule = RULE.matcher(key);
            if (rule.matches()) {
                try {
                    add(rule.group(1), rule.group(2), value);
                } catch (IllegalArgumentException e) {
                    settings.reject(key, "has a range that is not like 10.0.0.0/8");
                }
            }
        });
        if (groups.values().stream().anyMatch(listed -> !listed.names().isEmpty())
                && settings.get(GROUP_MAPPING)
                        .filter(name -> !name.contains("BasedUnixGroupsMapping"))
                        .isPresent()) {
            settings.reject(GROUP_MAPPING, "is not supported: wd takes groups from the host");
        }
    }

    private void add(String proxy, String part, String value) {
        switch (part) {
            case "users" -> users.put(proxy, Listed.of(value));
            case "groups" -> groups.put(proxy, Listed.of(value));
            default -> hosts.put(proxy, new Hosts(items(value)));
        }
    }

    boolean isListed(String proxy, Optional<InetAddress> address) {
        Hosts from = hosts.get(proxy);
        return from != null && from.includes(address);
    }

    /** Throws unless the proxy user may act as that user from that address. */
    void authorize(String proxy, Optional<InetAddress> address, String user) throws ProxyException {
        String refusal = quoted(proxy) + " may not act as " + quoted(user) + ": hadoop.proxyuser." + proxy;
        if (!isListed(proxy, address)) {
            throw new CallRefusedException(refusal + ".hosts does not list its address."
                    + " A client that acts for nobody else must name " + quoted(proxy) + ", or no user");
        }
        Listed named = users.getOrDefault(proxy, Listed.NOBODY);
        Listed within = groups.getOrDefault(proxy, Listed.NOBODY);
        if (!named.all()
                && !within.all()
                && !named.names().contains(user)
                && (within.names().isEmpty() || Collections.disjoint(within.names(), groupsOf(user)))) {
            throw new CallRefusedException(refusal + ".users and .groups do not cover that user");
        }
    }

    private Set<String> groupsOf(String user) throws ProxyException {
        Set<String> overridden = staticGroups.get(user);
        try {
            return overridden != null
                    ? overridden
                    : hostGroups.get(user, () -> host.groupsOf(user).orElse(Set.of()));
        } catch (ExecutionException e) {
            throw new CallRefusedException(
                    String.valueOf(requireNonNull(e.getCause()).getMessage()));
        }
    }

    private static Set<String> items(String list) {
        return Set.copyOf(ITEMS.splitToList(list));
    }
}
