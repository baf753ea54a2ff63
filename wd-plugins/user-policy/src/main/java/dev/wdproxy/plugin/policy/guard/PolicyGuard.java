package dev.wdproxy.plugin.policy.guard;

import dev.wdproxy.plugin.policy.rule.Policy;
import dev.wdproxy.plugin.policy.rule.Right;
import dev.wdproxy.plugin.policy.rule.Rights;
import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.Chain;
import dev.wdproxy.spi.Filter;
import dev.wdproxy.spi.ForeignKeys;
import dev.wdproxy.spi.Interceptor;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.Target;
import dev.wdproxy.spi.naming.Names;
import dev.wdproxy.spi.naming.Visibility;
import dev.wdproxy.spi.operation.Action;
import dev.wdproxy.spi.operation.Kind;
import dev.wdproxy.spi.operation.Operation;
import dev.wdproxy.spi.operation.Scope;
import dev.wdproxy.spi.operation.Trait;
import java.util.List;
import org.apache.thrift.TException;

/** Hides what the caller may not read, and refuses what it may not do with the rest. */
public final class PolicyGuard implements Interceptor {
    private final Policy policy;
    private final Holders holders;
    private final LockedNames lockedNames;

    public PolicyGuard(Policy policy, PluginContext context) {
        this.policy = policy;
        lockedNames = new LockedNames(context);
        holders = new Holders(context, lockedNames);
    }

    @Override
    public Reply intercept(Call call, Chain chain) throws TException {
        Rights rights = policy.rightsOf(call.caller(), call.metastore().orElseThrow());
        Request request = new Request(call, chain, rights);
        Operation operation = call.operation();
        if (rights.toEverything(Right.DROP).isAllowed()) {
            return holders.note(request, chain.proceed(call));
        }
        if (operation.is(Trait.SPANNING) && !rights.readsAnything()) {
            return call.emptyListing();
        }
        Filter<Target> visible = visibleTo(request);
        // First, since any other refusal can differ by metastore. A batch of tables is narrowed instead.
        for (Target target : request.action() == Action.GET_TABLES ? List.<Target>of() : call.targets()) {
            if (!visible.keeps(target)) {
                return hidden(request, target);
            }
        }
        if (call.writesUnnamed() || operation.kind() == Kind.SECRET) {
            request.require(rights.toEverything(Right.DROP), "do what takes every right on the whole metastore");
        }
        if (operation.is(Trait.OPAQUE) || (call.targets().isEmpty() && needsDatabase(operation))) {
            request.require(rights.toEverything(Right.READ), "ask what takes read on the whole metastore");
        }
        if (call.targets().isEmpty() && !mayCallWithoutName(request)) {
            throw request.refusal(
                    "use metastore " + Names.quoted(request.metastore().name()));
        }
        for (Target target : call.targets()) {
            if (target.isWritten()) {
                request.require(rights.to(Right.WRITE, target), "write " + Names.quoted(target.qualifiedName()));
            }
        }
        ForeignKeys.check(call, chain, child -> rights.to(Right.WRITE, child).isAllowed());
        Drops.check(request);
        holders.check(request);
        return holders.note(
                request,
                rights.toEverything(Right.READ).isAllowed()
                        ? chain.proceed(call)
                        : Visibility.proceed(call, chain, visible));
    }

    /** Without one, nothing in the answer would say what it is about. */
    private static boolean needsDatabase(Operation operation) {
        return operation.is(Trait.UNLABELLED)
                || operation.scope() == Scope.TABLE
                || operation.scope() == Scope.DATABASE;
    }

    /** The primary keeps transactions, locks and settings for the clients of all metastores. */
    private static boolean mayCallWithoutName(Request request) {
        return request.metastore().isPrimary()
                ? request.rights().isClient()
                : request.rights().readsAnything();
    }

    private Filter<Target> visibleTo(Request request) {
        if (request.action() == Action.SHOW_LOCKS && request.call().targets().isEmpty()) {
            return target -> lockedNames.allows(request, Right.READ, target);
        }
        return target -> request.rights().toSee(target).isAllowed() || Courtesies.cover(request, target);
    }

    /** "Not found" would be no answer to a call that wants the name for something new. */
    private static Reply hidden(Request request, Target target) throws TException {
        Call call = request.call();
        if (call.operation().is(Trait.CREATING) && target.equals(call.targets().get(0))) {
            throw request.refusal("create " + Names.quoted(target.qualifiedName()));
        }
        if (target.isWritten() && !target.equals(call.targets().get(0))) {
            throw request.refusal("write " + Names.quoted(target.qualifiedName()));
        }
        return call.notFound(target);
    }
}
