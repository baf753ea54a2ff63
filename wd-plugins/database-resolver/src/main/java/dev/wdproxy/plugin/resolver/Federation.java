package dev.wdproxy.plugin.resolver;

import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.Target;
import dev.wdproxy.spi.naming.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The members, and who owns what among them. */
final class Federation {
    private static final Logger LOG = LoggerFactory.getLogger(Federation.class);

    final List<Member> members;
    final Ownership ownership;
    private final @Nullable Member primary;
    private final Set<List<Object>> warnedOf = ConcurrentHashMap.newKeySet();

    Federation(List<Member> members, Ownership ownership) {
        this.members = members;
        this.ownership = ownership;
        primary = primaryOf(members);
    }

    static @Nullable Member primaryOf(List<Member> members) {
        return members.stream().filter(Member::isPrimary).findFirst().orElse(null);
    }

    Member primary() throws CallRefusedException {
        if (primary == null) {
            throw new CallRefusedException("the call is for the primary metastore, and none is configured");
        }
        return primary;
    }

    /** Where a call with this name would go; nowhere if its owner does not map it. */
    Optional<Metastore> ownerOf(String catalog, String clientName) throws TException {
        return Optional.ofNullable(ownership.ownerOf(catalog, clientName))
                .filter(owner -> owner.ownName(clientName).isPresent())
                .map(owner -> owner.metastore);
    }

    /** The names under which clients reach one of a member's databases; none if it is unmapped or shadowed. */
    List<String> listedNames(Member member, String ownName, Ownership.Rivals rivals) throws TException {
        if (!member.maps(ownName)) {
            return List.of();
        }
        List<String> names = new ArrayList<>(1);
        for (String name : member.naming.clientNames(ownName)) {
            Member rival = rivals.outranking(member, name);
            if (rival == null) {
                names.add(name);
            }
        }
        return names;
    }

    /** The same for a database that the member has listed, with one warning for each name that it loses. */
    List<String> listedNamesWithWarning(Member member, String ownName, Ownership.Rivals rivals) throws TException {
        if (member.maps(ownName)
                && member.naming.clientNames(ownName).isEmpty()
                && warnedOf.add(List.of(member, ownName))) {
            LOG.warn(
                    "Database {} of metastore {} is shadowed: its name is the alias of another",
                    Names.quoted(ownName),
                    member);
        }
        return listedNames(member, ownName, (holder, name) -> {
            Member rival = rivals.outranking(holder, name);
            if (rival != null && warnedOf.add(List.of(holder, name))) {
                LOG.warn(
                        "Database {} of metastore {} is shadowed: the name {} belongs to {}",
                        Names.quoted(ownName),
                        holder,
                        Names.quoted(name),
                        rival);
            }
            return rival;
        });
    }

    /** What a federated database is called in locks on the primary: the same whichever alias was used. */
    String firstName(Member owner, String ownName, Target asked) throws TException {
        List<String> names = listedNames(owner, ownName, ownership.rivals(asked.catalog(), false));
        return names.isEmpty() ? asked.database() : names.get(0);
    }

    boolean hasPrimary() {
        return primary != null;
    }
}
