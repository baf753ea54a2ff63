package dev.wdproxy.plugin.compat.meaning;

import dev.wdproxy.spi.Interceptor;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.spi.operation.Action;
import dev.wdproxy.spi.operation.Operation;
import dev.wdproxy.support.call.VersionRetry;
import java.util.function.Predicate;
import org.apache.thrift.TException;

/** All rules about meaning. They come ahead of the translations, so that their own calls may use any version's methods. */
public final class Meanings {

    private final PluginContext context;

    private Meanings(PluginContext context) {
        this.context = context;
    }

    public static void register(PluginContext context) {
        Meanings meanings = new Meanings(context);
        meanings.on(Filters::carriedBy, Filters::send);
        meanings.on(TranslatedTables::returnedBy, TranslatedTables::show);
        meanings.on(Action.ALTER_TABLE, TranslatedTables::alter);
        meanings.on(RowCounts::readBy, RowCounts::show);
        meanings.on(RowCounts::loadedBy, RowCounts::load);
        Turns turns = context.retained(Turns.class, Turns.class, Turns::new);
        // Ahead of the drops, whose own alters it would undo.
        meanings.on(Action.ALTER_TABLE, Deletions::alter);
        meanings.on(Deletions::askedBy, sides -> new Deletions(sides, turns).drop());
        meanings.on(Action.TRANSLATE_TABLE_DRYRUN, DefaultLocations::ofNewTable);
        meanings.on(Action.CREATE_TABLE, Deletions::create);
        meanings.on(
                Action.CREATE_TABLE, sides -> DefaultLocations.ofFilledTable(sides, context.naming(sides.metastore())));
        meanings.on(Action.GET_DATABASE, sides -> DefaultLocations.show(sides, context.naming(sides.metastore())));
        meanings.on(Action.CREATE_DATABASE, DefaultLocations::create);
        meanings.on(Action.ALTER_DATABASE, sides -> DefaultLocations.alter(sides, context.naming(sides.metastore())));
    }

    private void on(Action action, Rule rule) {
        on(operation -> operation.action() == action, rule);
    }

    private void on(Predicate<Operation> operations, Rule rule) {
        // When the server has changed, the client's own call was not sent, and a rule undoes what it has prepared.
        Interceptor attempt = (call, chain) -> rule.apply(Sides.of(call, chain));
        context.intercept(Stage.CONNECT, operations, (call, chain) -> VersionRetry.run(call, chain, attempt));
    }

    @FunctionalInterface
    private interface Rule {
        Reply apply(Sides sides) throws TException;
    }
}
