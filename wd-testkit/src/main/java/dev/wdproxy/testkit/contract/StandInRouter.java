package dev.wdproxy.testkit.contract;

import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.Chain;
import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.Target;
import dev.wdproxy.spi.naming.Naming;
import dev.wdproxy.spi.naming.Visibility;
import dev.wdproxy.spi.operation.Trait;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.thrift.TException;

/** Sends every call to the primary, in its own names. */
final class StandInRouter implements Plugin {
    /** The real router's name, so that the order which a plugin declares holds as in production. */
    @Override
    public String name() {
        return "database-resolver";
    }

    @Override
    public void configure(PluginContext context) {
        Metastore primary = context.metastores().get(0);
        Naming naming = context.naming(primary);
        context.route(
                (call, chain) -> call.operation().is(Trait.SPANNING)
                        ? chain.proceed(call.to(primary)).expandDatabases(naming::clientNames)
                        : forward(call.to(primary), chain, naming),
                (catalog, name) -> naming.ownName(name).map(own -> primary));
    }

    private static Reply forward(Call call, Chain chain, Naming naming) throws TException {
        Map<String, String> askedAs = new HashMap<>();
        for (Target target : call.targets()) {
            Optional<String> own = naming.ownName(target.database());
            if (own.isEmpty()) {
                return Visibility.hidden(call, target);
            }
            askedAs.put(own.get(), target.database());
        }
        return chain.proceed(call.renameDatabases(name -> naming.ownName(name).orElseThrow()))
                .renameDatabases(own -> askedAs.getOrDefault(
                        own, naming.clientNames(own).stream().findFirst().orElse(own)));
    }
}
