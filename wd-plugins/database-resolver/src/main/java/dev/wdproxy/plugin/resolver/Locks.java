package dev.wdproxy.plugin.resolver;

import dev.wdproxy.plugin.resolver.DatabaseResolver.LockRouting;
import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.Chain;
import dev.wdproxy.spi.HeldLocks;
import dev.wdproxy.spi.Interceptor;
import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.Target;
import dev.wdproxy.spi.naming.Names;
import dev.wdproxy.spi.naming.Visibility;
import dev.wdproxy.spi.operation.Action;
import dev.wdproxy.spi.operation.HiveVersion;
import dev.wdproxy.spi.operation.Operation;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.hive.metastore.api.DataOperationType;
import org.apache.hadoop.hive.metastore.api.LockComponent;
import org.apache.hadoop.hive.metastore.api.LockRequest;
import org.apache.hadoop.hive.metastore.api.LockResponse;
import org.apache.hadoop.hive.metastore.api.LockState;
import org.apache.hadoop.hive.metastore.api.LockType;
import org.apache.thrift.TException;

/**
 * Puts each lock where it excludes. One for writing, outside a transaction, goes to the table's owner, where writers
 * that do not use wd take theirs. All others live on the primary, beside the transactions. One that needs both places
 * is the primary's, with a {@link Companion} on the owner.
 */
final class Locks implements Interceptor {
    private static final Set<Action> ACTIONS =
            EnumSet.of(Action.LOCK, Action.CHECK_LOCK, Action.UNLOCK, Action.HEARTBEAT, Action.SHOW_LOCKS);

    private final Federation federation;
    private final Forwarder forwarder;
    private final LockRouting routing;
    private final LockIds ids;
    private final Companions companions;
    private final LockListing listing;

    Locks(Federation federation, Forwarder forwarder, LockRouting routing, LockIds ids, Companions companions) {
        this.federation = federation;
        this.forwarder = forwarder;
        this.routing = routing;
        this.ids = ids;
        this.companions = companions;
        listing = new LockListing(federation, forwarder);
    }

    static boolean handles(Operation operation) {
        return ACTIONS.contains(operation.action());
    }

    /** Locks know no catalogs. Hive would take a marker as part of the name, and the lock would exclude nobody. */
    static Call unmarked(Call call) throws TException {
        return call.edit(
                LockComponent.class,
                component -> component.setDbname(component.getDbname().replaceFirst("^@[^#]*#!?", "")));
    }

    static boolean isPseudo(Target target) {
        return !target.isWritten() && HeldLocks.isPseudoDatabase(target.database());
    }

    /** Takes a call that is {@link #unmarked}. */
    @Override
    public Reply intercept(Call call, Chain chain) throws TException {
        return switch (call.operation().action()) {
            case LOCK -> lock(call, chain);
            case SHOW_LOCKS -> listing.intercept(call, chain);
            default -> byId(call, chain);
        };
    }

    private Reply lock(Call call, Chain chain) throws TException {
        Map<String, Member> owners = new LinkedHashMap<>();
        Map<Member, Target> written = new LinkedHashMap<>();
        for (Target target : call.targets()) {
            if (Companion.isMark(target)) {
                throw new CallRefusedException("locks on " + Names.quoted(target.qualifiedName()) + " are wd's own");
            }
            if (isPseudo(target)) {
                continue;
            }
            Member owner = federation.ownership.ownerOf(target.catalog(), target.database());
            if (owner == null || owner.ownName(target.database()).isEmpty()) {
                return Visibility.hidden(call, target);
            }
            owners.put(target.database(), owner);
            if (target.isWritten() && !HeldLocks.isPseudoDatabase(target.database())) {
                written.putIfAbsent(owner, target);
            }
        }
        if (routing == LockRouting.PRIMARY
                || call.inTransaction()
                || written.keySet().stream().allMatch(Member::isPrimary)) {
            return onPrimary(call, owners, new LinkedHashMap<>(), chain);
        }
        if (written.size() > 1) {
            List<Map.Entry<Member, Target>> both = List.copyOf(written.entrySet());
            throw Forwarder.spanning(
                    both.get(0).getValue(),
                    both.get(0).getKey(),
                    both.get(1).getValue(),
                    both.get(1).getKey());
        }
        return onOwner(call, written.keySet().iterator().next(), owners, chain);
    }

    /** What it only reads of other metastores, as Hive 2's {@code INSERT ... SELECT} does, is locked on the primary. */
    private Reply onOwner(Call call, Member owner, Map<String, Member> owners, Chain chain) throws TException {
        Call own = call.filter(LockComponent.class, component -> owners.get(component.getDbname()) == owner);
        if (own.find(LockComponent.class).stream().anyMatch(Locks::readsTransactional)) {
            chain.check(inOwnNames(own, owner).to(owner.metastore));
            throw withoutWriteIds(owner);
        }
        owners.values().removeIf(member -> member == owner);
        if (call.isCheck() && !owners.isEmpty()) {
            // A check ends with the first part that is sent, so the guards must have seen the other parts by then.
            chain.check(inOwnNames(own, owner).to(owner.metastore));
            return onPrimary(readsOf(call, owners), owners, new LinkedHashMap<>(), chain);
        }
        Reply reply = forwarder.forward(own, owner, chain);
        if (owners.isEmpty()) {
            return LockIds.toClient(reply, owner);
        }
        LockResponse lock = reply.find(LockResponse.class).get(0);
        Map<Companion, LockState> held = new LinkedHashMap<>();
        held.put(new Companion(owner, lock.getLockid(), 0, false), lock.getState());
        return onPrimary(readsOf(call, owners), owners, held, chain);
    }

    private static Call readsOf(Call call, Map<String, Member> owners) throws TException {
        return call.filter(LockComponent.class, component -> owners.containsKey(component.getDbname()));
    }

    /**
     * On the primary, another metastore's database goes by the first of its clients' names, so that aliases exclude.
     *
     * @param held the companions so far. They are released if the lock fails
     */
    private Reply onPrimary(Call call, Map<String, Member> owners, Map<Companion, LockState> held, Chain chain)
            throws TException {
        try {
            Metastore primary = federation.primary().metastore;
            Map<String, String> names = new HashMap<>();
            for (Target target : call.targets()) {
                Member owner = owners.get(target.database());
                if (owner != null) {
                    String own = owner.ownName(target.database()).orElseThrow();
                    names.put(target.database(), owner.isPrimary() ? own : federation.firstName(owner, own, target));
                }
            }
            Set<String> foreign = new HashSet<>(names.values());
            owners.forEach((name, owner) -> {
                if (owner.isPrimary()) {
                    foreign.remove(names.get(name));
                }
            });
            for (Member owner : new LinkedHashSet<>(owners.values())) {
                if (!owner.isPrimary()) {
                    Call part = inOwnNames(
                            call.filter(LockComponent.class, component -> owners.get(component.getDbname()) == owner),
                            owner);
                    chain.check(part.to(owner.metastore));
                    accompany(call, part, owner, held, chain);
                }
            }
            Call routed =
                    call.renameDatabases(name -> names.getOrDefault(name, name)).to(primary);
            return Companions.lock(routed, foreign, held, chain);
        } catch (TException e) {
            held.keySet().forEach(companion -> Companions.release(companion, call, chain));
            throw e;
        }
    }

    /** Opens a companion if the owner's part of a lock reads transactional tables. */
    private void accompany(Call whole, Call part, Member owner, Map<Companion, LockState> held, Chain chain)
            throws TException {
        Call transactional = part.filter(LockComponent.class, LockComponent::isIsTransactional);
        if (transactional.writes() && whole.inTransaction()) {
            throw new CallRefusedException("transactions live on the primary, so this one cannot write "
                    + "a transactional table of metastore " + owner);
        }
        LockRequest reads = transactional
                .filter(LockComponent.class, Locks::readsTransactional)
                .find(LockRequest.class)
                .get(0);
        if (reads.getComponent().isEmpty()) {
            return;
        }
        if (!whole.inTransaction() || writesAsHive2(whole, chain)) {
            throw withoutWriteIds(owner);
        }
        if (!whole.isCheck()) {
            ReadTransactions.Opened opened = new ReadTransactions(owner, whole, chain).open(reads);
            held.put(opened.companion(), opened.state());
        }
    }

    /** Hive 2 opens a transaction only to write a transactional table, and no later client can do that on Hive 2. */
    private boolean writesAsHive2(Call call, Chain chain) throws TException {
        return call.filter(LockComponent.class, LockComponent::isIsTransactional)
                        .writes()
                && !chain.version(call.to(federation.primary().metastore)).isAtLeast(HiveVersion.V3_1);
    }

    private static boolean readsTransactional(LockComponent component) {
        return component.isIsTransactional()
                && component.isSetTablename()
                && component.getType() == LockType.SHARED_READ
                && component.getOperationType() == DataOperationType.SELECT;
    }

    private static CallRefusedException withoutWriteIds(Member owner) {
        return new CallRefusedException("a client of Hive 2 would read a transactional table of metastore " + owner
                + " by the primary's transaction ids, and get wrong rows");
    }

    private static Call inOwnNames(Call call, Member owner) throws TException {
        return call.renameDatabases(name -> owner.ownName(name).orElseThrow());
    }

    private Reply byId(Call call, Chain chain) throws TException {
        long id = LockIdField.read(call);
        if (LockIds.isAccompanied(id)) {
            return companions.followLock(call, chain);
        }
        Member issuer = ids.issuerOf(id);
        if (issuer != null) {
            return LockIds.toClient(forwarder.forward(LockIdField.change(call, LockIds::toOwn), issuer, chain), issuer);
        }
        return call.operation().action() == Action.HEARTBEAT && call.inTransaction()
                ? companions.followTransaction(call, chain)
                : forwarder.intercept(call, chain);
    }
}
