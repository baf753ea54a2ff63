package dev.wdproxy.plugin.compat.subject;

import dev.wdproxy.plugin.compat.translation.Fields;
import dev.wdproxy.plugin.compat.translation.Rules;
import dev.wdproxy.plugin.compat.translation.Server;
import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.RawStruct;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.support.name.MarkedName;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.TableMeta;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/** Listings that servers before Hive 2.3 lack. They are made from the objects, a batch at a time. */
final class EarlyListings {
    private static final int BATCH_SIZE = 300;

    private EarlyListings() {}

    static void declare(Rules rules) {
        rules.on("get_tables_by_type").whereMissing(EarlyListings::ofType);
        rules.on("get_table_meta").whereMissing(EarlyListings::summaries);
        rules.on("get_all_functions").whereMissing(EarlyListings::functions);
    }

    private static Reply ofType(Call call, Server server) throws TException {
        Fields arguments = Fields.arguments(call);
        String type = arguments.text("tableType");
        return call.reply(tables(call, server, arguments.text("db_name"), arguments.text("pattern")).stream()
                .filter(table -> type == null || type.equals(table.getTableType()))
                .map(TableMeta::getTableName)
                .sorted()
                .toList());
    }

    private static Reply summaries(Call call, Server server) throws TException {
        Fields arguments = Fields.arguments(call);
        List<String> types = arguments.list("tbl_types", String.class);
        String pattern = arguments.text("tbl_patterns");
        String marker = MarkedName.format(Server.namedCatalog(call), null);
        List<String> databases = server.names(
                call, "get_databases", marker + call.databasePattern().orElse("*"));
        return call.emptyListing()
                .append(EachDatabase.gather(
                        call,
                        databases,
                        server,
                        database -> Optional.of(call.reply(tables(call, server, marker + database, pattern).stream()
                                .filter(table -> types.isEmpty() || types.contains(table.getTableType()))
                                .toList()))));
    }

    private static List<TableMeta> tables(Call call, Server server, @Nullable String database, @Nullable String pattern)
            throws TException {
        List<String> names = server.names(call, "get_tables", database, pattern == null ? "*" : pattern);
        List<TableMeta> found = new ArrayList<>();
        for (int from = 0; from < names.size(); from += BATCH_SIZE) {
            List<String> batch = names.subList(from, Math.min(names.size(), from + BATCH_SIZE));
            for (Table table : server.send(call, "get_table_objects_by_name", database, batch)
                    .find(Table.class)) {
                TableMeta summary = new TableMeta(table.getDbName(), table.getTableName(), table.getTableType());
                // Trino knows its own views by this.
                summary.setComments(
                        table.isSetParameters() ? table.getParameters().get("comment") : null);
                found.add(summary);
            }
        }
        return found;
    }

    private static Reply functions(Call call, Server server) throws TException {
        List<RawStruct> all = new ArrayList<>();
        EachDatabase.gather(
                        call,
                        server.names(call, "get_all_databases"),
                        server,
                        database -> Optional.of(Functions.matching(call, server, database, "*")))
                .forEach(all::addAll);
        RawStruct blank = call.raw().blank();
        return call.replyWith(blank.with(0, blank.withList(1, all)));
    }
}
