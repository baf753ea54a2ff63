package com.example;

import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.http.HttpException;
import java.util.Comparator;
import java.util.List;

/** Serves {@code GET /tables}: the tables that the authenticated caller may see. */
public final class VisibleTables implements Plugin {
    record Row(String database, String table) {}

    @Override
    public void configure(PluginContext context) {
        context.httpPort().handle("/tables", (request, response) -> {
            if (!request.segments().isEmpty()) {
                throw new HttpException(404, "Not Found");
            }
            if (!List.of("GET", "HEAD").contains(request.method())) {
                response.status(405).header("Allow", "GET, HEAD");
                return;
            }
            // The call passes every guard, as it would if this user made it on the Thrift port.
            List<Row> rows = context.client(request.caller()).get_table_meta("*", "*", List.of()).stream()
                    .map(meta -> new Row(meta.getDbName(), meta.getTableName()))
                    .sorted(Comparator.comparing(Row::database).thenComparing(Row::table))
                    .toList();
            response.json(rows);
        });
    }
}
