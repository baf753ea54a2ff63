package dev.wdproxy.runtime.chain;

import dev.wdproxy.runtime.config.PluginHints;
import dev.wdproxy.runtime.location.LocationCheck;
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
import org.jspecify.annotations.Nullable;

/**
 * The last guard, which holds even if an operator disables every plugin. A call that is only checked ends here.
 *
 * @param locations null if the location check is off
 */
public record DefaultGuard(
        boolean forwardsWrites,
        boolean forwardsSecrets,
        @Nullable LocationCheck locations) implements Interceptor {
    @Override
    public Reply intercept(Call call, Chain chain) throws TException {
        if (!forwardsWrites && call.writes()) {
            throw new CallRefusedException("no plugin decides which writes are allowed;" + " install "
                    + PluginHints.providerOf(PluginHints.Feature.WRITE_POLICY).orElse("one that does")
                    + ", or allow them all with 'unguarded: true'");
        }
        if (!forwardsSecrets && call.operation().kind() == Kind.SECRET) {
            throw new CallRefusedException("it hands out keys or tokens, and allow-secret-calls is off");
        }
        if (call.operation().is(Trait.ONEWAY)) {
            throw new CallRefusedException("a one-way call would act on a connection that other clients share");
        }
        Destination.Check check = ((ByteCall) call).destination().check();
        if (check == Destination.Check.WHOLE_CALL && locations != null && locations.concerns(call.operation())) {
            locations.check(call, chain);
        }
        if (call.isCheck()) {
            throw new Passed();
        }
        if (check == Destination.Check.SIDE_CALL && call.operation().kind() != Kind.READ) {
            // Not a refusal, because we do not know what the plugin would have decided.
            throw new ProxyException("a plugin tried " + call.operation() + " during a check, which only reads");
        }
        return chain.proceed(call);
    }

    /** Ends a check that has passed. It is an exception, so that no interceptor believes that the call was made. */
    static final class Passed extends TException {
        Passed() {
            super("the guards would let the call through");
        }
    }
}
