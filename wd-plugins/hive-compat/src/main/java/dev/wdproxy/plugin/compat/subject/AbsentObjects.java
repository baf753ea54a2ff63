package dev.wdproxy.plugin.compat.subject;

import dev.wdproxy.plugin.compat.translation.Rules;
import dev.wdproxy.plugin.compat.translation.Translation;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.WMGetActiveResourcePlanResponse;

/** A version that cannot store some kind of object has none of it. Making one is refused, as any missing method is. */
final class AbsentObjects {
    private AbsentObjects() {}

    static void declare(Rules rules) {
        rules.on(
                        "get_indexes",
                        "get_index_names",
                        "get_dataconnectors",
                        "get_all_stored_procedures",
                        "get_all_packages",
                        "get_materialized_views_for_rewriting",
                        "get_all_resource_plans",
                        "get_runtime_stats")
                .whereMissing((call, server) -> call.emptyListing());
        rules.on("get_active_resource_plan")
                .whereMissing((call, server) -> call.reply(new WMGetActiveResourcePlanResponse()));
        rules.on("get_index_by_name", "drop_index_by_name").whereMissing(none("indexes"));
        rules.on("get_dataconnector_req").whereMissing(none("data connectors"));
        rules.on("get_stored_procedure").whereMissing(none("stored procedures"));
        rules.on("find_package").whereMissing(none("packages"));
    }

    private static Translation none(String kind) {
        return (call, server) -> {
            throw new NoSuchObjectException(server.lacks(kind).getMessage());
        };
    }
}
