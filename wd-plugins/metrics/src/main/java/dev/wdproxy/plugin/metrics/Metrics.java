package dev.wdproxy.plugin.metrics;

import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.spi.config.Default;
import dev.wdproxy.spi.http.Route;
import dev.wdproxy.spi.metrics.Counter;
import dev.wdproxy.spi.operation.Operation;
import java.util.Locale;
import org.slf4j.LoggerFactory;

/** Measures every call, serves the figures to Prometheus, and pushes them to Graphite if asked to. */
public final class Metrics implements Plugin {
    /** The keys in the server file. */
    public record ServerKeys(PrometheusKeys prometheus, GraphiteKeys graphite) {}

    /**
     * The keys under {@code prometheus}.
     *
     * @param prefix the value of the label {@code application}, as in Waggle Dance; no name gets a prefix
     */
    public record PrometheusKeys(@Default("waggle-dance") String prefix) {}

    @Override
    public void configure(PluginContext context) {
        ServerKeys keys = context.settings().read(ServerKeys.class);

        CallSeries calls = context.retained("calls", CallSeries.class, CallSeries::new);
        context.intercept(Stage.OBSERVE, new CallObserver(calls, context.metastores()));
        Counter rejected =
                context.counter("rejected_calls", "Calls turned away ahead of the chain", "operation", "reason");
        context.onRejection(rejection -> rejected.increment(
                rejection.operation().map(Operation::name).orElse("unknown"), label(rejection.reason())));

        Readings readings = new Readings(calls, context.status(), context.metastores());
        Route scrape = new PrometheusRoute(readings, keys.prometheus().prefix());
        context.serve("/metrics", Route.Access.PUBLIC, scrape);
        context.serve("/actuator/prometheus", Route.Access.PUBLIC, scrape);
        pushToGraphite(context, keys.graphite(), readings);
    }

    private static void pushToGraphite(PluginContext context, GraphiteKeys keys, Readings readings) {
        if (!keys.host().isBlank()) {
            Counter failures = context.counter("graphite_failures", "Pushes that did not reach Graphite");
            failures.add(0);
            context.every(keys.pause(), new GraphitePush(keys, readings, failures));
        } else if (!keys.prefix().isBlank()) {
            LoggerFactory.getLogger(Metrics.class)
                    .warn(
                            "{}: graphite.prefix is set but graphite.host is not, so nothing is pushed",
                            context.settings().locate("graphite.prefix"));
        }
    }

    static String label(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }
}
