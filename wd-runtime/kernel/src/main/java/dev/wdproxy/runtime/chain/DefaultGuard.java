package dev.wdproxy.runtime.chain;

import dev.wdproxy.runtime.message.ByteCall;
import dev.wdproxy.runtime.message.Destination;
import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.Chain;
import dev.wdproxy.spi.Interceptor;
import dev.wdproxy.spi.ProxyException;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.operation.Kind;
import dev.wdproxy.spi.operation.Trait;
import org.apache.thrift.TException;

/** The last guard: what holds even if an operator leaves every plugin out. */
record DefaultGuard(boolean forwardsWrites, boolean forwardsSecrets) implements Interceptor {
    @Override
    public Reply intercept(Call call, Chain chain) throws TException {
        if (!forwardsWrites && call.writes()) {
            throw new CallRefusedException("no plugin decides which writes are allowed;"
                    + " install access-control, or allow them all with 'unguarded: true'");
        }
        if (!forwardsSecrets && call.operation().kind() == Kind.SECRET) {
            throw new CallRefusedException("it hands out keys or tokens, and allow-secret-calls is off");
        }
        if (call.operation().is(Trait.ONEWAY)) {
            throw new CallRefusedException("a one-way call would act on a connection that other clients share");
        }
        Destination.Check check = ((ByteCall) call).route().check();
        if (check == Destination.Check.SUBJECT) {
            throw new Passed();
        }
        if (check == Destination.Check.SIDE_CALL && call.operation().kind() != Kind.READ) {
            // Not a refusal: what the guard would have decided is unknown.
            throw new ProxyException("a guard tried " + call.operation() + " during a check, which only reads");
        }
        return chain.proceed(call);
    }

    /** Ends a check. It is thrown, so that no guard takes the call for one that succeeded. */
    static final class Passed extends TException {
        Passed() {
            super("the guards would let the call through");
        }
    }
}
