package dev.wdproxy.plugin.compat.meaning;

import static java.util.Objects.requireNonNull;

import dev.wdproxy.plugin.compat.translation.Fields;
import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.Chain;
import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.Target;
import dev.wdproxy.spi.connect.Abilities;
import dev.wdproxy.spi.connect.AlterCondition;
import dev.wdproxy.spi.connect.Feature;
import dev.wdproxy.spi.operation.ClientGeneration;
import dev.wdproxy.spi.operation.Operation;
import dev.wdproxy.spi.operation.Shape;
import dev.wdproxy.support.table.TableParameters;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.EnvironmentContext;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TType;

/** One call, between its client and the server that it is bound to. */
record Sides(Call call, Chain chain, Abilities server) {
    private static final String LOST_RACE = "The table has been modified";
    private static final int EDIT_ATTEMPTS = 5;

    static Sides of(Call call, Chain chain) throws TException {
        Abilities server = chain.abilities(call);
        return new Sides(call.assuming(server), chain, server);
    }

    ClientGeneration client() {
        return call.clientGeneration();
    }

    Metastore metastore() {
        return call.metastore().orElseThrow();
    }

    /** Whether the server makes managed tables external, and deletes the files of external ones that ask for it. */
    boolean translatesTables() {
        return server.has(Feature.TABLE_TRANSLATION);
    }

    Reply pass() throws TException {
        return chain.proceed(call);
    }

    Iface sideCalls() {
        return chain.client(call);
    }

    /** What the call is about; empty if it names nothing, which is for the server to complain of. */
    Optional<Target> subject() {
        return call.targets().stream().findFirst();
    }

    /** The struct that holds a method's parameters: its request, or else its arguments. */
    static Shape parametersOf(Operation operation) {
        return hasRequest(operation)
                ? operation.arguments().fields().get(0).type().struct()
                : operation.arguments();
    }

    private static boolean hasRequest(Operation operation) {
        return operation.arguments().fields().size() == 1
                && operation.arguments().fields().get(0).type().wire() == TType.STRUCT;
    }

    Fields parameters() throws TException {
        return hasRequest(call.operation()) ? Fields.request(call) : Fields.arguments(call);
    }

    /** The call with one of its {@link #parameters} changed. */
    Call with(String parameter, Object value) throws TException {
        Fields changed = parameters().with(parameter, value);
        return hasRequest(call.operation())
                ? changed.asRequestOf(call)
                : call.withArguments(call.operation(), changed.raw());
    }

    Optional<Database> database(Target target) throws TException {
        try {
            return Optional.of(sideCalls().get_database(call.markedDatabase(target)));
        } catch (NoSuchObjectException e) {
            return Optional.empty();
        }
    }

    Optional<Table> table(Target target) throws TException {
        if (target.table() == null) {
            return Optional.empty();
        }
        try {
            return Optional.of(
                    sideCalls().get_table_req(call.tableRequest(target)).getTable());
        } catch (NoSuchObjectException e) {
            return Optional.empty();
        }
    }

    /** Alters a table as it is now, unless it is gone or the change returns false. Its statistics stay valid. */
    void edit(Target target, Predicate<Table> change) throws TException {
        for (int attempt = 1; ; attempt++) {
            Optional<Table> changed = table(target).filter(change);
            try {
                if (changed.isPresent()) {
                    writeBack(target, changed.get());
                }
                return;
            } catch (MetaException e) {
                if (attempt == EDIT_ATTEMPTS || !String.valueOf(e.getMessage()).startsWith(LOST_RACE)) {
                    throw e;
                }
            }
        }
    }

    /** Without a condition, it would undo an Iceberg commit that has come since the table was read. */
    private void writeBack(Target target, Table table) throws TException {
        Map<String, String> context = new HashMap<>(Map.of("DO_NOT_UPDATE_STATS", "true"));
        String commit = table.getParameters().get(TableParameters.METADATA_LOCATION);
        if (commit != null) {
            context.put(AlterCondition.KEY, TableParameters.METADATA_LOCATION);
            context.put(AlterCondition.VALUE, commit);
        }
        sideCalls()
                .alter_table_with_environment_context(
                        call.markedDatabase(target),
                        requireNonNull(target.table()),
                        table,
                        new EnvironmentContext(context));
    }
}
