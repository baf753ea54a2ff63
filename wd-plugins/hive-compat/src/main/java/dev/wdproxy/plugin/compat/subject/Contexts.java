package dev.wdproxy.plugin.compat.subject;

import static dev.wdproxy.spi.operation.HiveVersion.V2_3;
import static dev.wdproxy.spi.operation.HiveVersion.V4_0_0;

import dev.wdproxy.plugin.compat.translation.Rules;
import dev.wdproxy.plugin.compat.translation.Server;
import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.Reply;
import java.util.Map;
import org.apache.hadoop.hive.metastore.api.EnvironmentContext;
import org.apache.thrift.TException;

/** Hive 4's clients send environment contexts that have no map of properties, and earlier servers break down on those. */
final class Contexts {
    private Contexts() {}

    static void declare(Rules rules) {
        rules.on(operation -> operation.existsIn(V2_3) && operation.arguments().contains(EnvironmentContext.class))
                .before(V4_0_0, Contexts::withProperties);
    }

    private static Reply withProperties(Call call, Server server) throws TException {
        if (call.find(EnvironmentContext.class).stream().allMatch(EnvironmentContext::isSetProperties)) {
            return server.send(call);
        }
        return server.send(call.map(
                EnvironmentContext.class,
                context -> context.isSetProperties() ? context : new EnvironmentContext(Map.of())));
    }
}
