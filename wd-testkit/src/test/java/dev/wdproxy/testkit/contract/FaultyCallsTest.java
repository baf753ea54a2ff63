package dev.wdproxy.testkit.contract;

import static dev.wdproxy.testkit.contract.Trial.assertFails;
import static dev.wdproxy.testkit.contract.Trial.stamped;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.Interceptor;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.spi.operation.Action;
import dev.wdproxy.spi.operation.Operation;
import dev.wdproxy.spi.operation.Operations;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.create_table_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_database_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_tables_args;
import org.junit.jupiter.api.Test;

/** Plugins that get single calls wrong, and what the contract says of each. */
class FaultyCallsTest {
    private static final Interceptor REFUSE = (call, chain) -> {
        throw new CallRefusedException("no");
    };

    private static Consumer<PluginContext> on(String method, Stage stage, Interceptor interceptor) {
        Operation only = Operations.named(method);
        return context -> context.intercept(stage, only::equals, interceptor);
    }

    private static Trial only(String method, Interceptor interceptor) {
        return Trial.of(on(method, Stage.GUARD, interceptor));
    }

    private static Trial observing(Consumer<PluginContext> configure) {
        return new Trial(() -> configure) {
            @Override
            protected boolean onlyObserves() {
                return true;
            }
        };
    }

    private static Trial excusing(Map<Action, String> reasons) {
        return new Trial(() -> on("create_table", Stage.GUARD, REFUSE)) {
            @Override
            protected Map<Action, String> variantsThatDiffer() {
                return reasons;
            }
        };
    }

    @Test
    void neverActing() {
        assertFails(Trial.at(Stage.GUARD, (call, chain) -> chain.proceed(call))::actsUnlessItOnlyObserves)
                .hasMessageContaining("did nothing to any call")
                .hasMessageContaining("sales.orders");
    }

    @Test
    void anObserverThatActsOrSeesNothing() {
        assertFails(observing(on("drop_table", Stage.OBSERVE, REFUSE))::actsUnlessItOnlyObserves)
                .hasMessageContaining("is said to only observe, but acts on `drop_table`");
        assertFails(observing(context -> {})::actsUnlessItOnlyObserves)
                .hasMessageContaining("registers no interceptor");
    }

    @Test
    void refusingOneVariant() {
        assertFails(only("create_table", REFUSE)::treatsAllVariantsOfAnActionAlike)
                .hasMessageContaining(
                        "refuses `create_table` but lets `create_table_req`, `create_table_with_constraints`,"
                                + " `create_table_with_environment_context` through (CREATE_TABLE)");
    }

    @Test
    void swallowingOneVariantInSilence() {
        assertFails(only("truncate_table", (call, chain) -> call.reply(null))::treatsAllVariantsOfAnActionAlike)
                .hasMessageContaining("refuses `truncate_table` but lets `truncate_table_req` through");
    }

    @Test
    void changingTheCallsOfOneVariant() {
        Trial trial = only("create_table", (call, chain) -> chain.proceed(stamped(call, "yes")));

        assertFails(trial::treatsAllVariantsOfAnActionAlike)
                .hasMessageContaining(
                        "changes `Table` in calls of `create_table` but not in calls of `create_table_req`");
    }

    @Test
    void relocatingPartitionsButNotTheirSpecs() {
        Trial trial = Trial.at(
                Stage.SHAPE,
                (call, chain) -> chain.proceed(call)
                        .edit(Partition.class, partition -> partition.getSd().setLocation("elsewhere")));

        assertFails(trial::treatsAllVariantsOfAnActionAlike)
                .hasMessageMatching(
                        "(?s).*changes `StorageDescriptor` in replies to `get_partitions`.* but only some of them in replies to .*`get_partitions_pspec`.*");
    }

    @Test
    void filteringOneListing() {
        Trial trial =
                only("get_all_tables", (call, chain) -> chain.proceed(call).retain(target -> false));

        assertFails(trial::treatsAllVariantsOfAnActionAlike)
                .hasMessageContaining("changes the table names in replies to `get_all_tables` but not in replies to")
                .hasMessageContaining("`get_tables_by_type`");
    }

    @Test
    void anExceptionExcusesItsActionIfItIsNeededAndHasAReason() {
        assertThatCode(excusing(Map.of(Action.CREATE_TABLE, "old clients only"))::treatsAllVariantsOfAnActionAlike)
                .doesNotThrowAnyException();
        assertFails(
                        excusing(Map.of(Action.CREATE_TABLE, " ", Action.DROP_TABLE, "stale"))
                                ::treatsAllVariantsOfAnActionAlike)
                .hasMessageContaining("needs a reason for CREATE_TABLE")
                .hasMessageContaining("treats the variants of DROP_TABLE alike");
    }

    @Test
    void guardingAheadOfTheRouter() {
        Trial trial = Trial.of(on(
                "drop_table",
                Stage.ADMIT,
                (call, chain) -> call.targets().get(0).database().equals("sales")
                        ? REFUSE.intercept(call, chain)
                        : chain.proceed(call)));

        assertFails(trial::treatsAllSpellingsOfANameAlike)
                .hasMessageContaining(
                        "treats `drop_table` differently under an alias: the outcome is an answer, not a refusal");
    }

    @Test
    void readingANameFromTheArguments() {
        Trial trial = only(
                "get_database",
                (call, chain) ->
                        ((get_database_args) call.arguments()).getName().equals("sales")
                                ? REFUSE.intercept(call, chain)
                                : chain.proceed(call));

        assertFails(trial::treatsAllSpellingsOfANameAlike)
                .hasMessageContaining("treats `get_database` differently with a catalog marker");
    }

    /** The runtime makes names canonical, but passes a pattern over tables as it came. */
    @Test
    void readingAPatternFromTheArguments() {
        Trial trial = only(
                "get_tables",
                (call, chain) ->
                        ((get_tables_args) call.arguments()).getPattern().equals("orders")
                                ? REFUSE.intercept(call, chain)
                                : chain.proceed(call));

        assertFails(trial::treatsAllSpellingsOfANameAlike)
                .hasMessageContaining("treats `get_tables` differently in upper case")
                .hasMessageContaining("treats `get_tables` differently with padded names");
    }

    @Test
    void countingOnATarget() {
        Trial trial = only(
                "drop_table",
                (call, chain) ->
                        call.targets().get(0).isWritten() ? chain.proceed(call) : REFUSE.intercept(call, chain));

        assertFails(trial::breaksDownOnNoMethod)
                .hasMessageContaining("breaks down in `drop_table` without its argument dbname")
                .hasCauseInstanceOf(IndexOutOfBoundsException.class);
    }

    @Test
    void countingOnOptionalParts() {
        Trial trial = Trial.of(on(
                        "create_table",
                        Stage.SHAPE,
                        (call, chain) -> chain.proceed(
                                call.edit(Table.class, table -> table.getSd().setLocation("here"))))
                .andThen(on(
                        "get_database",
                        Stage.SHAPE,
                        (call, chain) -> chain.proceed(call)
                                .edit(
                                        Database.class,
                                        database -> database.getParameters().clear())))
                .andThen(on(
                        "get_all_tables",
                        Stage.SHAPE,
                        (call, chain) -> call.reply(
                                List.copyOf((List<?>) chain.proceed(call).value())))));

        assertFails(trial::breaksDownOnNoMethod)
                .hasMessageContaining("`create_table` when its structs hold only names and required fields")
                .hasMessageContaining("`get_database` when the reply holds only names and required fields")
                .hasMessageContaining("`get_all_tables` when the metastore returns null");
    }

    @Test
    void givingNoReplyEvenToAOneWayCall() {
        assertFails(Trial.of(on("shutdown", Stage.OBSERVE, (call, chain) -> null))::breaksDownOnNoMethod)
                .hasMessageContaining("breaks down in `shutdown`: it gives no reply");
    }

    @Test
    void rebuildingMessagesFromHivesObjects() {
        Trial trial = Trial.of(on(
                        "create_table",
                        Stage.SHAPE,
                        (call, chain) -> chain.proceed(call.withArguments(
                                new create_table_args(call.find(Table.class).get(0)))))
                .andThen(on(
                        "get_database",
                        Stage.SHAPE,
                        (call, chain) -> call.reply(chain.proceed(call).value()))));

        assertFails(trial::keepsUnknownFields)
                .hasMessageContaining("loses unknown fields of `Table` in calls of `create_table`")
                .hasMessageContaining("loses unknown fields of `Database` in replies to `get_database`");
    }
}
