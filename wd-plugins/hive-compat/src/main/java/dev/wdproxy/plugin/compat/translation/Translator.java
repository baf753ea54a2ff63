package dev.wdproxy.plugin.compat.translation;

import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.Chain;
import dev.wdproxy.spi.Interceptor;
import dev.wdproxy.spi.ProxyException;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.connect.VersionChangedException;
import dev.wdproxy.spi.operation.Action;
import dev.wdproxy.spi.operation.Operation;
import dev.wdproxy.support.call.VersionRetry;
import java.util.function.Supplier;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/** Runs each call through the rules for what its endpoint can do. */
public final class Translator implements Interceptor {

    private final Supplier<Rules> declarations;
    private volatile @Nullable Rules rules;

    /** The rules are declared on first use, which keeps them out of the start-up time. */
    public Translator(Supplier<Rules> declarations) {
        this.declarations = declarations;
    }

    /** Any method may be missing somewhere, but for those of fb303. */
    public boolean concerns(Operation operation) {
        return operation.action() != Action.SERVICE_STATUS;
    }

    @Override
    public Reply intercept(Call call, Chain chain) throws TException {
        return VersionRetry.run(call, chain, this::attempt);
    }

    private Reply attempt(Call call, Chain chain) throws TException {
        Server server =
                new Server(rules(), chain, call.metastore().orElseThrow(), chain.abilities(call), call.operation());
        try {
            return confirmed(call, server);
        } catch (VersionChangedException e) {
            if (server.hasBeenWritten()) {
                throw new ProxyException("only a part of it was done before " + e.getMessage(), e);
            }
            throw e;
        }
    }

    private static Reply confirmed(Call call, Server server) throws TException {
        Reply reply;
        try {
            reply = server.send(call);
        } catch (TException e) {
            server.confirm(call);
            throw e;
        }
        server.confirm(call);
        return reply;
    }

    private Rules rules() {
        Rules known = rules;
        if (known == null) {
            known = declarations.get();
            rules = known;
        }
        return known;
    }
}
