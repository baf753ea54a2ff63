package dev.wdproxy.plugin.policy.rule;

import dev.wdproxy.plugin.policy.group.GroupSource;
import dev.wdproxy.spi.Caller;
import dev.wdproxy.spi.ProxyException;
import dev.wdproxy.support.identity.Network;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Finds the rules, by number, that are about a caller. Where that cannot be told, a rule that denies applies, and one that
 * allows does not. Names cost one look-up each, however many rules there are.
 */
final class Audiences {
    private final GroupSource host;
    private final ByName users = new ByName();
    private final ByName hostGroups = new ByName();
    private final Map<Network, BitSet> networks = new HashMap<>();
    private final BitSet denying = new BitSet();
    private final BitSet withoutNames = new BitSet();
    private final BitSet withoutNetworks = new BitSet();
    private final BitSet withHostGroups = new BitSet();
    private final int count;

    Audiences(List<Rule> rules, Map<String, Set<String>> policyGroups, GroupSource host) {
        this.host = host;
        count = rules.size();
        for (int i = 0; i < count; i++) {
            add(i, rules.get(i), policyGroups);
        }
    }

    private void add(int number, Rule rule, Map<String, Set<String>> policyGroups) {
        denying.set(number, rule.denies());
        withoutNames.set(number, rule.users().isEmpty() && rule.groups().isEmpty());
        withoutNetworks.set(number, rule.networks().isEmpty());
        rule.users().forEach(user -> users.add(user, number, rule));
        for (String group : rule.groups()) {
            Set<String> members = policyGroups.get(group);
            if (members == null) {
                hostGroups.add(group, number, rule);
                withHostGroups.set(number);
            } else {
                members.forEach(user -> users.add(user, number, rule));
            }
        }
        for (Network network : rule.networks()) {
            networks.computeIfAbsent(network, any -> new BitSet()).set(number);
        }
    }

    BitSet about(Caller caller) throws ProxyException {
        BitSet reached = (BitSet) withoutNetworks.clone();
        if (caller.address().isEmpty()) {
            reached.or(denying);
        } else {
            byte[] address = caller.address().get().getAddress();
            networks.forEach((network, rules) -> {
                if (network.contains(address)) {
                    reached.or(rules);
                }
            });
        }
        return naming(caller.user(), reached);
    }

    /** As if the user were in every network that is allowed, and in none that is denied. */
    BitSet aboutAtBest(String user) throws ProxyException {
        BitSet reached = (BitSet) denying.clone();
        reached.flip(0, count);
        reached.or(withoutNetworks);
        return naming(Optional.of(user), reached);
    }

    private BitSet naming(Optional<String> user, BitSet among) throws ProxyException {
        BitSet found = (BitSet) withoutNames.clone();
        if (user.isEmpty()) {
            found.or(denying);
        } else {
            users.collect(user.get(), found);
            users.collect(Rule.ANY_USER, found);
            BitSet open = (BitSet) withHostGroups.clone();
            open.and(among);
            open.andNot(found);
            // The host is asked only if its answer matters.
            if (!open.isEmpty()) {
                Optional<Set<String>> groups = host.groupsOf(user.get());
                if (groups.isPresent()) {
                    groups.get().forEach(group -> hostGroups.collect(group, found));
                } else {
                    open.and(denying);
                    found.or(open);
                }
            }
        }
        found.and(among);
        return found;
    }

    /** Some directories let a user log in under any case, which must not lift a denial. */
    private static final class ByName {
        private final Map<String, BitSet> allowing = new HashMap<>();
        private final Map<String, BitSet> denying = new HashMap<>();

        void add(String name, int number, Rule rule) {
            (rule.denies() ? denying : allowing)
                    .computeIfAbsent(rule.denies() ? name.toLowerCase(Locale.ROOT) : name, any -> new BitSet())
                    .set(number);
        }

        void collect(String name, BitSet found) {
            Optional.ofNullable(allowing.get(name)).ifPresent(found::or);
            Optional.ofNullable(denying.get(name.toLowerCase(Locale.ROOT))).ifPresent(found::or);
        }
    }
}
