package dev.wdproxy.plugin.compat.subject;

import static dev.wdproxy.plugin.compat.translation.Flat.answer;
import static dev.wdproxy.plugin.compat.translation.Flat.flat;
import static dev.wdproxy.spi.operation.HiveVersion.V2_3;
import static dev.wdproxy.spi.operation.HiveVersion.V3_1;
import static dev.wdproxy.spi.operation.HiveVersion.V4_0_0;
import static dev.wdproxy.spi.operation.HiveVersion.V4_0_1;

import dev.wdproxy.plugin.compat.translation.Fields;
import dev.wdproxy.plugin.compat.translation.Flat;
import dev.wdproxy.plugin.compat.translation.Rules;
import dev.wdproxy.plugin.compat.translation.Server;
import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.connect.AlterCondition;
import dev.wdproxy.spi.connect.Feature;
import dev.wdproxy.spi.operation.Action;
import dev.wdproxy.support.table.TableParameters;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.metastore.api.EnvironmentContext;
import org.apache.hadoop.hive.metastore.api.PrincipalType;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.TruncateTableResponse;
import org.apache.thrift.TException;

/** Capabilities are left behind throughout: only Hive 4 changes a table by what its client can do. For write ids, see {@link Snapshots}. */
final class TableWrites {
    static final String[] CONSTRAINTS = {
        "primaryKeys",
        "foreignKeys",
        "uniqueConstraints",
        "notNullConstraints",
        "defaultConstraints",
        "checkConstraints"
    };

    private static final Flat CREATE = flat("create_table_with_environment_context", "table", "envContext")
            .leaving(CONSTRAINTS)
            .leaving("processorCapabilities", "processorIdentifier");

    private TableWrites() {}

    static void declare(Rules rules) {
        rules.on("create_table_req").whereMissing(TableWrites::create);
        rules.on("alter_table_req").before(V4_0_0, TableWrites::conditionIntoContext);
        rules.on("alter_table_req")
                .whereMissing(flat(
                                "alter_table_with_environment_context",
                                "dbName",
                                "tableName",
                                "table",
                                "environmentContext")
                        .leaving("expectedParameterKey", "expectedParameterValue", "writeId", "validWriteIdList")
                        .leaving("processorCapabilities", "processorIdentifier"));
        rules.on(operation -> operation.existsIn(V2_3)
                        && (operation.action() == Action.CREATE_TABLE || operation.action() == Action.ALTER_TABLE))
                .before(V3_1, TableWrites::onlyWhatHive2Stores);
        rules.on("drop_table_req").before(V4_0_1, TableWrites::withItsPartitions);
        rules.on("drop_table_req")
                .whereMissing(
                        flat("drop_table_with_environment_context", "dbName", "tableName", "deleteData", "envContext")
                                .leaving("dropPartitions"));
        rules.on("drop_table_with_environment_context").without(Feature.SOFT_DELETES, TableWrites::noSoftDelete);
        rules.on("truncate_table_req").without(Feature.SOFT_DELETES, TableWrites::onlyByDeleting);
        rules.on("truncate_table").whereMissing(Truncation::truncate);
        rules.on("truncate_table_req")
                .whereMissing(flat("truncate_table", "dbName", "tableName", "partNames")
                        .leaving("environmentContext", "writeId", "validWriteIdList"));
    }

    private static Reply create(Call call, Server server) throws TException {
        Fields request = Fields.request(call);
        List<Object> arguments = new ArrayList<>(List.of(request.move("table")));
        boolean constrained = false;
        for (String constraints : CONSTRAINTS) {
            constrained |= request.uses(constraints);
            arguments.add(request.has(constraints) ? request.move(constraints) : List.of());
        }
        if (!constrained) {
            return CREATE.apply(call, server);
        }
        // This form has no context. All that a server reads in one is that statistics are exact, so they will not be.
        return answer(call, server.send(call, "create_table_with_constraints", arguments.toArray()));
    }

    private static Reply conditionIntoContext(Call call, Server server) throws TException {
        Fields request = Fields.request(call);
        String key = request.text("expectedParameterKey");
        String value = request.text("expectedParameterValue");
        if (key == null && value == null) {
            return server.send(call);
        }
        Call withContext = request.has("environmentContext")
                ? call
                : request.with("environmentContext", new EnvironmentContext()).asRequestOf(call);
        return server.send(withContext.edit(EnvironmentContext.class, context -> {
            if (key != null) {
                context.putToProperties(AlterCondition.KEY, key);
            }
            if (value != null) {
                context.putToProperties(AlterCondition.VALUE, value);
            }
        }));
    }

    private static Reply onlyWhatHive2Stores(Call call, Server server) throws TException {
        Fields arguments = Fields.arguments(call);
        Fields table = arguments.struct(call.operation().action() == Action.CREATE_TABLE ? "tbl" : "new_tbl");
        // Only rewriting needs a view's sources. A refusal would come after Hive has written the view's rows.
        boolean isPlainView = "MATERIALIZED_VIEW".equals(table.text("tableType")) && !table.uses("rewriteEnabled");
        if (!isPlainView) {
            server.refuseIfUsed(table, "creationMetadata");
        }
        if (table.get("ownerType", Integer.class).orElse(0) > PrincipalType.USER.getValue()) {
            throw server.lacks("tables owned by a role or a group");
        }
        return server.send(table.has("creationMetadata") ? call.edit(Table.class, Table::unsetCreationMetadata) : call);
    }

    private static Reply withItsPartitions(Call call, Server server) throws TException {
        if (!Fields.request(call).uses("dropPartitions") && server.table(call).getPartitionKeysSize() > 0) {
            throw server.lacks("way to drop a table without its partitions");
        }
        return server.send(call);
    }

    /** Hive 4 would delete the files later, when no transaction reads them. */
    private static Reply noSoftDelete(Call call, Server server) throws TException {
        Fields arguments = Fields.arguments(call);
        if (!arguments.uses("deleteData")
                && arguments
                        .property("environment_context", "txnId")
                        .filter(Snapshots::isId)
                        .isPresent()
                && TableParameters.isTrue(server.table(call), "soft_delete")) {
            throw server.lacks("soft delete");
        }
        return server.send(call);
    }

    private static Reply onlyByDeleting(Call call, Server server) throws TException {
        if (Fields.request(call)
                .property("environmentContext", "truncateSkipDataDeletion")
                .filter(Boolean::parseBoolean)
                .isPresent()) {
            Table table = server.table(call);
            // A storage handler, such as Iceberg's, has already emptied the table and set its statistics.
            if (table.isSetParameters() && table.getParameters().containsKey("storage_handler")) {
                return call.reply(new TruncateTableResponse());
            }
            throw server.lacks("way to truncate a table without deleting its files");
        }
        return server.send(call);
    }
}
