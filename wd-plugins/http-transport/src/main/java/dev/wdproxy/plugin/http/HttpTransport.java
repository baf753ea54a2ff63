package dev.wdproxy.plugin.http;

import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.Interceptor;
import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.Stage;
import java.util.HashSet;
import java.util.Set;

/** Carries calls over HTTP, from clients and to metastores, where Hive's settings ask for it. */
public final class HttpTransport implements Plugin {
    @Override
    public void configure(PluginContext context) {
        ListenerSetup listener = new ListenerSetup(context);
        MetastoreSetup metastores = new MetastoreSetup(context, listener.checksTokens());
        Set<Metastore> forwarding = new HashSet<>();
        for (Metastore metastore : context.metastores()) {
            if (metastores.install(metastore)) {
                forwarding.add(metastore);
            }
        }
        listener.install(!forwarding.isEmpty());
        if (!forwarding.isEmpty()) {
            context.intercept(Stage.GUARD, namesRequiredBy(forwarding));
        }
    }

    /** A public HTTP handler's caller has no name, and so would share wd's own connections and token. */
    private static Interceptor namesRequiredBy(Set<Metastore> forwarding) {
        return (call, chain) -> {
            if (call.caller().user().isEmpty()
                    && call.caller().address().isPresent()
                    && forwarding.contains(call.metastore().orElseThrow())) {
                throw new CallRefusedException("the caller has shown no JWT that could be forwarded");
            }
            return chain.proceed(call);
        };
    }
}
