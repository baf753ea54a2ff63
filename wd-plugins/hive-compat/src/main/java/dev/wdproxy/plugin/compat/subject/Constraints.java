package dev.wdproxy.plugin.compat.subject;

import static dev.wdproxy.spi.operation.HiveVersion.V3_1;

import dev.wdproxy.plugin.compat.translation.Fields;
import dev.wdproxy.plugin.compat.translation.Rules;
import dev.wdproxy.plugin.compat.translation.Server;
import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.Target;
import dev.wdproxy.spi.operation.Shape;
import java.util.List;
import org.apache.hadoop.hive.metastore.api.AllTableConstraintsResponse;
import org.apache.hadoop.hive.metastore.api.CheckConstraintsRequest;
import org.apache.hadoop.hive.metastore.api.DefaultConstraintsRequest;
import org.apache.hadoop.hive.metastore.api.ForeignKeysRequest;
import org.apache.hadoop.hive.metastore.api.NotNullConstraintsRequest;
import org.apache.hadoop.hive.metastore.api.PrimaryKeysRequest;
import org.apache.hadoop.hive.metastore.api.SQLAllTableConstraints;
import org.apache.hadoop.hive.metastore.api.UniqueConstraintsRequest;
import org.apache.thrift.TException;

/** Hive 2 has primary and foreign keys, and no other constraints. */
final class Constraints {
    private Constraints() {}

    static void declare(Rules rules) {
        rules.on("get_all_table_constraints").whereMissing(Constraints::gather);
        rules.on(
                        "get_unique_constraints",
                        "get_not_null_constraints",
                        "get_default_constraints",
                        "get_check_constraints")
                .whereMissing((call, server) -> call.emptyListing());
        rules.on("create_table_with_constraints").before(V3_1, (call, server) -> {
            server.refuseIfUsed(
                    Fields.arguments(call),
                    "uniqueConstraints",
                    "notNullConstraints",
                    "defaultConstraints",
                    "checkConstraints");
            return server.send(call);
        });
    }

    private static Reply gather(Call call, Server server) throws TException {
        Fields request = Fields.request(call);
        Target subject = Server.subjectOf(call);
        String catalog = subject.catalog();
        String database = subject.database();
        String table = subject.table();
        PrimaryKeysRequest primary = new PrimaryKeysRequest(database, table);
        primary.setCatName(catalog);
        ForeignKeysRequest foreign = new ForeignKeysRequest(null, null, database, table);
        foreign.setCatName(catalog);
        List<Reply> kinds = List.of(
                server.send(call, "get_primary_keys", primary),
                server.send(call, "get_foreign_keys", foreign),
                server.send(call, "get_unique_constraints", new UniqueConstraintsRequest(catalog, database, table)),
                server.send(call, "get_not_null_constraints", new NotNullConstraintsRequest(catalog, database, table)),
                server.send(call, "get_default_constraints", new DefaultConstraintsRequest(catalog, database, table)),
                server.send(call, "get_check_constraints", new CheckConstraintsRequest(catalog, database, table)));
        Fields all = request.blank(Shape.of(SQLAllTableConstraints.class));
        for (Reply kind : kinds) {
            // Each response has one list, under the name that it has among all.
            Fields response = Fields.result(kind).struct("success");
            String list = response.shape().fields().get(0).name();
            all = all.with(list, response.move(list));
        }
        return request.blank(Shape.of(AllTableConstraintsResponse.class))
                .with("allTableConstraints", all)
                .asAnswerTo(call);
    }
}
