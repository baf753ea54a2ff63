package dev.wdproxy.support.call;

import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.Chain;
import dev.wdproxy.spi.Interceptor;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.connect.VersionChangedException;
import org.apache.thrift.TException;

/** Retries a call that was prepared for one version of Hive, when its server turns out to run another. */
public final class VersionRetry {
    /** Behind a load balancer, an upgrade in progress can change the server more than once. */
    private static final int ATTEMPTS = 3;

    private VersionRetry() {}

    /** Runs an attempt, which may throw {@link VersionChangedException} only if none of its writes remains. */
    public static Reply run(Call call, Chain chain, Interceptor attempt) throws TException {
        for (int number = 1; ; number++) {
            try {
                return attempt.intercept(call, chain);
            } catch (VersionChangedException e) {
                if (number == ATTEMPTS) {
                    throw e;
                }
            }
        }
    }
}
