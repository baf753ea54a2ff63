package dev.wdproxy.runtime.chain;

import static java.util.Objects.requireNonNull;

import dev.wdproxy.runtime.backend.ServerCheck;
import dev.wdproxy.runtime.memory.MemoryBudgetException;
import dev.wdproxy.runtime.memory.OutOfMemory;
import dev.wdproxy.runtime.message.AssumedServer;
import dev.wdproxy.runtime.message.AttributedRefusal;
import dev.wdproxy.runtime.message.ByteCall;
import dev.wdproxy.runtime.message.ByteReply;
import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.Chain;
import dev.wdproxy.spi.HeldLocks;
import dev.wdproxy.spi.Interceptor;
import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.ProxyException;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.connect.Abilities;
import dev.wdproxy.spi.operation.HiveVersion;
import dev.wdproxy.spi.operation.Kind;
import dev.wdproxy.spi.operation.Operation;
import dev.wdproxy.spi.operation.Operations;
import java.util.List;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A position in the chain: all the links from one index on. Passing a call along allocates nothing. */
final class Node implements Chain {
    private static final Logger LOG = LoggerFactory.getLogger(Node.class);

    private final Pipeline pipeline;
    private final int start;

    /** Indexed by operation, and filled on first use. A race is harmless. */
    private final @Nullable Hop[] hops = new Hop[Operations.all().size()];

    /** An operation's next link, and the rest of the chain. It copies the link's fields to save a cache miss. */
    private record Hop(Interceptor interceptor, Node rest, Link.@Nullable Owner owner) {}

    Node(Pipeline pipeline, int start) {
        this.pipeline = pipeline;
        this.start = start;
    }

    @Override
    public Reply proceed(Call call) throws TException {
        Hop hop = hops[call.operation().index()];
        if (hop == null) {
            hop = findHop(call.operation());
        }
        Link.Owner owner = hop.owner();
        if (owner == null) {
            try {
                return hop.interceptor().intercept(call, hop.rest());
            } catch (CallRefusedException e) {
                throw e instanceof AttributedRefusal ? e : new AttributedRefusal(e);
            } catch (MemoryBudgetException.Unchecked e) {
                throw e.refusal();
            }
        }
        Thread thread = Thread.currentThread();
        ClassLoader outer = thread.getContextClassLoader();
        thread.setContextClassLoader(owner.loader());
        Reply reply;
        try {
            reply = hop.interceptor().intercept(call, hop.rest());
        } catch (CallRefusedException e) {
            throw e instanceof AttributedRefusal ? e : new AttributedRefusal(owner.name(), e);
        } catch (MemoryBudgetException.Unchecked e) {
            throw e.refusal();
        } catch (RuntimeException | LinkageError | AssertionError | StackOverflowError e) {
            // A background read has no entrance above it that would rethrow an OutOfMemoryError.
            OutOfMemory.rethrowFrom(e);
            throw fault(owner, call.operation(), "failed; wd's log has the cause", e);
        } finally {
            thread.setContextClassLoader(outer);
        }
        if (!(reply instanceof ByteReply) || !reply.operation().equals(call.operation())) {
            throw fault(owner, call.operation(), "gave no reply to this operation", null);
        }
        return reply;
    }

    private Hop findHop(Operation operation) throws ProxyException {
        int index = start;
        while (!applies(pipeline.links[index], operation)) {
            index++;
        }
        Link link = pipeline.links[index];
        Hop hop = new Hop(link.interceptor(), pipeline.nodes[index + 1], link.owner());
        hops[operation.index()] = hop;
        return hop;
    }

    private static boolean applies(Link link, Operation operation) throws ProxyException {
        try {
            return link.operations().test(operation);
        } catch (RuntimeException e) {
            throw fault(requireNonNull(link.owner()), operation, "failed; wd's log has the cause", e);
        }
    }

    /** The cause's text goes only to the log, because it may contain secrets. */
    private static ProxyException fault(Link.Owner owner, Operation operation, String what, @Nullable Throwable cause) {
        LOG.error(
                "Plugin '{}' broke down in {}{}", owner.name(), operation, cause == null ? ": it " + what : "", cause);
        return new ProxyException("plugin '" + owner.name() + "' " + what, cause);
    }

    @Override
    public ThriftHiveMetastore.Iface client(Call call) {
        return IfaceAdapter.of((operation, arguments) ->
                proceed(((ByteCall) call).withArguments(arguments).asSideCall()).value());
    }

    @Override
    public ThriftHiveMetastore.Iface reader(Call call, Metastore metastore) {
        return IfaceAdapter.of((operation, arguments) -> {
            if (operation.kind() != Kind.READ) {
                throw new CallRefusedException("a reader of another metastore takes only reads");
            }
            ByteCall read = ByteCall.of(arguments, ((ByteCall) call).exchange());
            return pipeline.guards.proceed(read.to(metastore)).value();
        });
    }

    @Override
    public List<Answer> fanOut(List<Call> calls) {
        return pipeline.fanOut.run(this, calls);
    }

    @Override
    public Future<?> inBackground(Call read, Consumer<Call> work) throws TException {
        return pipeline.fanOut.inBackground((ByteCall) read, work);
    }

    @Override
    public HiveVersion version(Call call) throws TException {
        ByteCall routed = (ByteCall) call;
        AssumedServer assumed = routed.destination().assumed();
        return assumed != null
                ? assumed.version()
                : pipeline.backends.apply(routed).version(routed);
    }

    @Override
    public Abilities abilities(Call call) throws TException {
        return ServerCheck.abilities(pipeline.backends.apply((ByteCall) call), (ByteCall) call);
    }

    @Override
    public HeldLocks.Found heldLocks(Call call) throws TException {
        return pipeline.locks.find((ByteCall) call, pipeline.behindGuards);
    }

    @Override
    public boolean knowsAllLocks(Call call) throws TException {
        return pipeline.locks.knowsAll((ByteCall) call);
    }

    @Override
    public void check(Call call) throws TException {
        pipeline.check((ByteCall) call);
    }
}
