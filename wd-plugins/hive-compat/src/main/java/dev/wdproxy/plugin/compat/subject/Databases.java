package dev.wdproxy.plugin.compat.subject;

import static dev.wdproxy.plugin.compat.translation.Flat.answer;
import static dev.wdproxy.plugin.compat.translation.Flat.flat;
import static dev.wdproxy.spi.operation.HiveVersion.V4_0_0;

import dev.wdproxy.plugin.compat.translation.Fields;
import dev.wdproxy.plugin.compat.translation.Rules;
import dev.wdproxy.plugin.compat.translation.Server;
import dev.wdproxy.plugin.compat.translation.Translation;
import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.RawStruct;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.operation.Field;
import dev.wdproxy.spi.operation.Shape;
import dev.wdproxy.support.name.MarkedName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.DatabaseType;
import org.apache.thrift.TException;

final class Databases {
    /** The fields that a request to create a database and the database itself call by different names. */
    private static final Map<String, String> RENAMED =
            Map.of("databaseName", "name", "dataConnectorName", "connector_name");

    private Databases() {}

    static void declare(Rules rules) {
        rules.on("get_database_req")
                .before(
                        V4_0_0,
                        (call, server) ->
                                withWhatHive4Sets(server.send(call), call).asAnswerTo(call));
        rules.on("get_database_req")
                .whereMissing(flat("get_database", "name").leaving("processorCapabilities", "processorIdentifier"));
        rules.on("get_databases_req").whereMissing(Databases::fetchEach);
        rules.on("create_database_req").whereMissing(Databases::create);
        rules.on("alter_database_req").whereMissing(flat("alter_database", "oldDbName", "newDb"));
        rules.on("create_database").before(V4_0_0, onlyNative("database"));
        rules.on("alter_database").before(V4_0_0, onlyNative("db"));
        // Hive's client itself sees to ignoreUnknownDb. The other two serve only a soft delete and a managed location.
        rules.on("drop_database_req")
                .whereMissing(flat("drop_database", "name", "deleteData", "cascade")
                        .refusing("softDelete")
                        .leaving("ignoreUnknownDb", "txnId", "deleteManagedDir"));
    }

    /** Hive 4 always gives a database's type and catalog, and its clients count on that. */
    private static Fields withWhatHive4Sets(Reply found, Call call) throws TException {
        Fields database = Fields.result(found).struct("success");
        return database.with("type", database.has("type") ? null : DatabaseType.NATIVE.getValue())
                .with("catalogName", database.has("catalogName") ? null : call.catalog());
    }

    private static Reply fetchEach(Call call, Server server) throws TException {
        String catalog = Server.namedCatalog(call);
        String pattern = MarkedName.format(
                catalog, call.databasePattern().filter(text -> !text.isEmpty()).orElse(null));
        List<String> names = pattern.isEmpty()
                ? server.names(call, "get_all_databases")
                : server.names(call, "get_databases", pattern);
        List<RawStruct> databases = EachDatabase.gather(call, names, server, name -> {
            // Hive 4's request has no default for its catalog, and a vendor's Hive 3 may have that request.
            Reply found = server.send(call, "get_database", MarkedName.format(catalog, name));
            return Optional.of(withWhatHive4Sets(found, call).raw());
        });
        RawStruct blank = call.raw().blank();
        return call.replyWith(blank.with(0, blank.withList(1, databases)));
    }

    private static Reply create(Call call, Server server) throws TException {
        Fields request = Fields.request(call);
        Fields database = request.blank(Shape.of(Database.class));
        for (Field field : request.shape().fields()) {
            database = database.with(RENAMED.getOrDefault(field.name(), field.name()), request.move(field.name()));
        }
        return answer(call, server.send(call, "create_database", database));
    }

    private static Translation onlyNative(String argument) {
        return (call, server) -> {
            Fields database = Fields.arguments(call).struct(argument);
            server.refuseIfUsed(database, "managedLocationUri", "connector_name", "remote_dbname");
            if (database.get("type", Integer.class).orElse(0) > DatabaseType.NATIVE.getValue()) {
                throw server.lacks("remote databases");
            }
            return server.send(call);
        };
    }
}
