package dev.wdproxy.runtime.chain;

import dev.wdproxy.runtime.backend.Backend;
import dev.wdproxy.runtime.config.ServerSettings;
import dev.wdproxy.runtime.identity.Users;
import dev.wdproxy.runtime.message.ByteCall;
import dev.wdproxy.runtime.message.ByteReply;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.HeldLocks;
import dev.wdproxy.spi.Interceptor;
import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.spi.metrics.RuntimeStatus;
import dev.wdproxy.spi.operation.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.stream.IntStream;
import org.apache.thrift.TException;

/** The whole chain: the plugins' links by stage, with the runtime's own between the stages. */
public final class Pipeline {
    private final Link[] links;
    private final Node[] nodes;
    private final Node guards;
    private final Node behindGuards;
    private final FanOut fanOut;
    private final Backends backends;
    private final LockTracker locks = new LockTracker();
    private final Users users;

    /**
     * Builds the chain.
     *
     * @param registered the plugins' links, in the plugins' order
     * @param backends where whatever no plugin has answered goes
     */
    public Pipeline(
            List<Link> registered,
            Backends backends,
            Optional<Metastore> primary,
            ServerSettings settings,
            boolean hasWritePolicy,
            Users users,
            NotificationGuard notifications,
            ExecutorService workers) {
        List<Link> all = new ArrayList<>();
        addStages(all, registered, Stage.OBSERVE);
        all.add(Link.builtIn(Stage.OBSERVE, SessionCalls::needsCaller, SessionCalls::requireCaller));
        addStages(all, registered, Stage.ADMIT);
        all.add(Link.builtIn(Stage.ADMIT, SessionCalls::handles, new SessionCalls(settings.metaConfKeys(), users)));
        addStages(all, registered, Stage.ROUTE);
        int guardsAt = all.size();
        all.add(Link.builtIn(Stage.ROUTE, operation -> true, new LegRecorder(primary)));
        addStages(all, registered, Stage.GUARD);
        all.add(Link.builtIn(Stage.GUARD, NotificationGuard::areReadBy, notifications));
        Interceptor safety = new DefaultGuard(hasWritePolicy || settings.unguarded(), settings.allowSecretCalls());
        all.add(Link.builtIn(Stage.GUARD, operation -> true, safety));
        int behindGuardsAt = all.size();
        all.add(Link.builtIn(Stage.GUARD, LockTracker::watches, locks));
        addStages(all, registered, Stage.SHAPE, Stage.CONNECT);
        all.add(Link.builtIn(Stage.CONNECT, operation -> true, new ServerCheck(backends)));

        links = all.toArray(Link[]::new);
        nodes = IntStream.rangeClosed(0, links.length)
                .mapToObj(start -> new Node(this, start))
                .toArray(Node[]::new);
        guards = nodes[guardsAt];
        behindGuards = nodes[behindGuardsAt];
        fanOut = new FanOut(workers);
        this.backends = backends;
        this.users = users;
    }

    private static void addStages(List<Link> chain, List<Link> registered, Stage... stages) {
        for (Stage stage : stages) {
            registered.stream().filter(link -> link.stage() == stage).forEach(chain::add);
        }
    }

    /** Runs a client's call. */
    public ByteReply run(ByteCall call) throws TException {
        call.exchange().identify(users);
        call.exchange().begin(call);
        return (ByteReply) nodes[0].proceed(call);
    }

    /** Runs a read of wd's own, which is already routed. */
    public ByteReply read(ByteCall call) throws TException {
        if (call.operation().kind() != Kind.READ) {
            throw new CallRefusedException("a plugin's reader skips the guards, so it takes only reads");
        }
        return (ByteReply) behindGuards.proceed(call);
    }

    /** Runs a routed read from the guards on. */
    ByteReply readGuarded(ByteCall call) throws TException {
        if (call.operation().kind() != Kind.READ) {
            throw new CallRefusedException("a reader of another metastore takes only reads");
        }
        return (ByteReply) guards.proceed(call);
    }

    /** Throws what a guard would, and sends nothing. */
    public void check(ByteCall call) throws TException {
        try {
            guards.proceed(call.checkOnly(true));
        } catch (DefaultGuard.Passed passed) {
            return;
        }
        throw new CallRefusedException("a guard would not let the call reach its metastore");
    }

    /** The plugins' links in the order that a call meets them, as "STAGE plugin". */
    public List<String> describe() {
        return steps().stream().map(step -> step.stage() + " " + step.plugin()).toList();
    }

    public List<RuntimeStatus.Step> steps() {
        List<RuntimeStatus.Step> steps = new ArrayList<>();
        for (Link link : links) {
            if (link.owner() != null) {
                steps.add(new RuntimeStatus.Step(link.stage(), link.owner().name()));
            }
        }
        return steps.stream().distinct().toList();
    }

    HeldLocks.Found heldLocks(ByteCall call) throws TException {
        return locks.find(call, behindGuards);
    }

    boolean knowsAllLocks(ByteCall call) throws TException {
        return locks.knowsAll(call);
    }

    public Users users() {
        return users;
    }

    Link link(int index) {
        return links[index];
    }

    Node node(int start) {
        return nodes[start];
    }

    FanOut fanOut() {
        return fanOut;
    }

    Backends backends() {
        return backends;
    }

    /** Finds the endpoint of a routed call. */
    @FunctionalInterface
    public interface Backends {
        Backend of(ByteCall call);
    }
}
