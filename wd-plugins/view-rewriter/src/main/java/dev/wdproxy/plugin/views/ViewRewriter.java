package dev.wdproxy.plugin.views;

import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.spi.config.Default;
import java.util.List;
import java.util.Set;

/** Has clients see a view's definition in their names for databases, and its metastore store it in its own. */
public final class ViewRewriter implements Plugin {
    /** The keys in the server file: which of the engines' catalogs have the metastores' databases, and which do not. */
    public record ServerKeys(
            @Default("spark_catalog,hive,iceberg,delta,delta_lake,hudi,lakehouse")
            Set<String> viewMetastoreCatalogs,

            @Default("system,jmx,tpch,tpcds") Set<String> viewExternalCatalogs) {}

    /** Behind the router, a call's metastore is known. */
    @Override
    public Set<String> runsAfter() {
        return Set.of("database-resolver");
    }

    @Override
    public void configure(PluginContext context) {
        Catalogs catalogs = Catalogs.of(context.settings().read(ServerKeys.class), context.settings());
        context.intercept(
                Stage.ROUTE,
                operation -> namesCanDiffer(context) && ViewInterceptor.handles(operation),
                new ViewInterceptor(context, catalogs));
    }

    /** Asked once calls arrive, since a plugin that is configured later can still add a naming. */
    private static boolean namesCanDiffer(PluginContext context) {
        List<Metastore> metastores = context.metastores();
        return metastores.size() > 1
                || metastores.stream().anyMatch(only -> !context.naming(only).isIdentity());
    }
}
