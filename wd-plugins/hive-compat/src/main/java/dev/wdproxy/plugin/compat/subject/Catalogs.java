package dev.wdproxy.plugin.compat.subject;

import static dev.wdproxy.spi.operation.HiveVersion.V4_1;
import static dev.wdproxy.spi.operation.HiveVersion.V4_2;

import dev.wdproxy.plugin.compat.translation.Fields;
import dev.wdproxy.plugin.compat.translation.Rules;
import dev.wdproxy.plugin.compat.translation.Server;
import dev.wdproxy.plugin.compat.translation.Translation;
import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.Target;
import dev.wdproxy.spi.naming.Names;
import java.util.List;
import org.apache.hadoop.hive.metastore.api.Catalog;
import org.apache.hadoop.hive.metastore.api.GetCatalogResponse;
import org.apache.hadoop.hive.metastore.api.GetCatalogsResponse;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.thrift.TException;

/** Hive 2 is shown as having the one default catalog. The runtime takes the marks off its names. */
final class Catalogs {
    private Catalogs() {}

    static void declare(Rules rules) {
        rules.on("get_catalogs")
                .whereMissing((call, server) -> call.reply(new GetCatalogsResponse(List.of(Target.DEFAULT_CATALOG))));
        rules.on("get_catalog").whereMissing(Catalogs::describeDefault);
        rules.on("create_catalog").before(V4_2, withoutParameters("catalog"));
        rules.on("alter_catalog").before(V4_2, withoutParameters("newCat"));
        rules.on("drop_catalog").before(V4_1, Catalogs::dropIfExists);
    }

    private static Reply describeDefault(Call call, Server server) throws TException {
        String name = String.valueOf(Fields.request(call).text("name"));
        if (!Names.canonical(name).equals(Target.DEFAULT_CATALOG)) {
            throw new NoSuchObjectException("No catalog " + name);
        }
        Catalog catalog = new Catalog();
        catalog.setName(Target.DEFAULT_CATALOG);
        catalog.setLocationUri(server.ask(call, String.class, "get_config_value", "hive.metastore.warehouse.dir", ""));
        return call.reply(new GetCatalogResponse(catalog));
    }

    private static Translation withoutParameters(String catalog) {
        return (call, server) -> {
            server.refuseIfUsed(Fields.request(call).struct(catalog), "parameters");
            return server.send(call);
        };
    }

    private static Reply dropIfExists(Call call, Server server) throws TException {
        try {
            return server.send(call);
        } catch (NoSuchObjectException e) {
            if (Fields.request(call).uses("ifExists")) {
                return call.reply(null);
            }
            throw e;
        }
    }
}
