package dev.wdproxy.plugin.resolver;

import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.naming.HivePattern;
import dev.wdproxy.spi.naming.Names;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code PREFIXED}: the longest prefix that starts a name owns it, and the primary owns the rest. */
record PrefixOwnership(List<Member> longestFirst, @Nullable Member primary) implements Ownership {
    static PrefixOwnership of(List<Member> members, PluginContext context) {
        Map<String, Member> byPrefix = new HashMap<>();
        for (Member member : members) {
            Member other = byPrefix.putIfAbsent(member.prefix, member);
            if (other != null) {
                context.settings(member.metastore)
                        .reject("database-prefix", Names.quoted(member.prefix) + " is already the prefix of " + other);
            }
        }
        return new PrefixOwnership(
                members.stream()
                        .sorted(Comparator.comparingInt(member -> -member.prefix.length()))
                        .toList(),
                Federation.primaryOf(members));
    }

    @Override
    public @Nullable Member ownerOf(String catalog, String clientName) {
        for (Member member : longestFirst) {
            if (clientName.startsWith(member.prefix)) {
                return member;
            }
        }
        return primary;
    }

    /** Not if every alternative begins with a longer prefix, which leaves the member only shadowed names. */
    @Override
    public boolean mayOwnMatch(Member member, HivePattern pattern) {
        return pattern.alternatives().stream()
                .filter(alternative -> member.naming
                        .ownPattern(new HivePattern(List.of(alternative)))
                        .isPresent())
                .anyMatch(alternative -> longestFirst.stream()
                        .noneMatch(other -> other.prefix.length() > member.prefix.length()
                                && alternative.startsWith(other.prefix)));
    }

    @Override
    public Rivals rivals(String catalog, boolean exact) {
        return (holder, clientName) -> {
            Member owner = ownerOf(catalog, clientName);
            return owner == holder ? null : owner;
        };
    }
}
