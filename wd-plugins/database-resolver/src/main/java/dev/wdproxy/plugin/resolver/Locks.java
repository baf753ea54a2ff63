package dev.wdproxy.plugin.resolver;

import dev.wdproxy.plugin.resolver.DatabaseResolver.LockRouting;
import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.Chain;
import dev.wdproxy.spi.Interceptor;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.Target;
import dev.wdproxy.spi.naming.Visibility;
import dev.wdproxy.spi.operation.Action;
import dev.wdproxy.spi.operation.Operation;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.hive.metastore.api.LockComponent;
import org.apache.hadoop.hive.metastore.api.LockResponse;
import org.apache.hadoop.hive.metastore.api.ShowLocksResponseElement;
import org.apache.thrift.TException;

/**
 * Puts each lock where it excludes. One for writing, outside a transaction, goes to the table's owner, where writers
 * that do not use wd take theirs. All others live on the primary, beside the transactions.
 */
final class Locks implements Interceptor {
    private static final Set<Action> ACTIONS =
            EnumSet.of(Action.LOCK, Action.CHECK_LOCK, Action.UNLOCK, Action.HEARTBEAT, Action.SHOW_LOCKS);

    private final Federation federation;
    private final Forwarder forwarder;
    private final LockRouting routing;
    private final LockIds ids;

    Locks(Federation federation, Forwarder forwarder, LockRouting routing, PluginContext context) {
        this.federation = federation;
        this.forwarder = forwarder;
        this.routing = routing;
        ids = new LockIds(federation.members, context);
    }

    static boolean handles(Operation operation) {
        return ACTIONS.contains(operation.action());
    }

    @Override
    public Reply intercept(Call call, Chain chain) throws TException {
        return switch (call.operation().action()) {
            case LOCK ->
                call.writes() && !call.inTransaction() && routing == LockRouting.OWNER
                        ? onOwner(call, chain)
                        : onPrimary(call, chain);
            case SHOW_LOCKS -> onOwner(call, chain);
            default -> byId(call, chain);
        };
    }

    private Reply onOwner(Call call, Chain chain) throws TException {
        return forwarder.route(call, owner -> withClientIds(forwarder.forward(call, owner, chain), owner));
    }

    /** On the primary, another metastore's database goes by the first of its clients' names, so that aliases exclude. */
    private Reply onPrimary(Call call, Chain chain) throws TException {
        Map<String, Member> owners = new HashMap<>();
        Map<String, String> onPrimary = new HashMap<>();
        for (Target target : call.targets()) {
            Member owner = federation.ownership.ownerOf(target.catalog(), target.database());
            Optional<String> own = owner == null ? Optional.empty() : owner.ownName(target.database());
            if (owner == null || own.isEmpty()) {
                return Visibility.hidden(call, target);
            }
            owners.put(target.database(), owner);
            onPrimary.put(target.database(), owner.isPrimary() ? own.get() : listedName(owner, own.get(), target));
        }
        for (Member owner : new LinkedHashSet<>(owners.values())) {
            if (!owner.isPrimary()) {
                chain.check(call.filter(LockComponent.class, component -> owners.get(component.getDbname()) == owner)
                        .renameDatabases(name -> owner.ownName(name).orElseThrow())
                        .to(owner.metastore));
            }
        }
        return chain.proceed(
                call.renameDatabases(name -> onPrimary.getOrDefault(name, name)).to(federation.primary().metastore));
    }

    private String listedName(Member owner, String own, Target asked) throws TException {
        List<String> names = federation.listedNames(owner, own, federation.ownership.rivals(asked.catalog(), false));
        return names.isEmpty() ? asked.database() : names.get(0);
    }

    private Reply byId(Call call, Chain chain) throws TException {
        Member issuer = ids.issuerOf(LockIdField.read(call));
        if (issuer == null) {
            return forwarder.intercept(call, chain);
        }
        return withClientIds(forwarder.forward(LockIdField.change(call, LockIds::toOwn), issuer, chain), issuer);
    }

    private static Reply withClientIds(Reply reply, Member issuer) throws TException {
        if (issuer.isPrimary()) {
            return reply;
        }
        return reply.map(LockResponse.class, lock -> {
                    lock.setLockid(LockIds.toClient(issuer, lock.getLockid()));
                    return lock;
                })
                .map(ShowLocksResponseElement.class, lock -> {
                    lock.setLockid(LockIds.toClient(issuer, lock.getLockid()));
                    if (lock.isSetBlockedByExtId()) {
                        lock.setBlockedByExtId(LockIds.toClient(issuer, lock.getBlockedByExtId()));
                    }
                    return lock;
                });
    }
}
