package dev.wdproxy.plugin.views;

import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.spi.config.Default;
import dev.wdproxy.spi.metrics.Counter;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Has clients see views, functions and other stored SQL in their names for databases, and metastores keep it in their own. */
public final class ViewRewriter implements Plugin {
    /** The keys in the server file: which of the engines' catalogs have the metastores' databases, and which do not. */
    public record ServerKeys(
            @Default("spark_catalog,hive,iceberg,delta,delta_lake,hudi,lakehouse")
            Set<String> viewMetastoreCatalogs,

            @Default("system,jmx,tpch,tpcds") Set<String> viewExternalCatalogs) {}

    /** A plugin that runs after this one is then behind the router too, even in the stage ROUTE. */
    @Override
    public Set<String> runsAfter() {
        return Set.of("database-resolver");
    }

    @Override
    public void configure(PluginContext context) {
        Catalogs catalogs = Catalogs.of(context.settings().read(ServerKeys.class), context.settings());
        Counter standIns = context.counter(
                "unsafe_views", "Views and other stored SQL served with a definition that cannot run", "metastore");
        Leg.Shared shared = new Leg.Shared(context, catalogs, standIns);
        List<Carrier<?, ?>> carriers = new ArrayList<>(List.of(StoredViews.CARRIER, StoredFunctions.CARRIER));
        carriers.addAll(StoredConstraints.CARRIERS);
        carriers.addAll(StoredScripts.CARRIERS);
        for (Carrier<?, ?> carrier : carriers) {
            context.intercept(
                    Stage.ROUTED,
                    operation -> namesCanDiffer(context) && carrier.isIn(operation),
                    carrier.interceptor(shared));
        }
    }

    /** Asked once calls arrive, since a plugin that is configured later can still add a naming. */
    private static boolean namesCanDiffer(PluginContext context) {
        List<Metastore> metastores = context.metastores();
        // Only a router applies a naming.
        boolean hasRouter = context.status().chain().stream().anyMatch(step -> step.stage() == Stage.ROUTE);
        return metastores.size() > 1
                || (hasRouter
                        && metastores.stream()
                                .anyMatch(only -> !context.naming(only).isIdentity()));
    }
}
