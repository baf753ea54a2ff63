package dev.wdproxy.runtime.chain;

import static dev.wdproxy.testkit.fake.ReceivedCallsAssert.assertThatCalls;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.runtime.KernelExtension;
import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.Interceptor;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.testkit.fake.FakeMetastore;
import org.apache.hadoop.hive.metastore.api.EnvironmentContext;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.alter_table_with_environment_context_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_all_tables_args;
import org.apache.thrift.TException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Whatever a guard does under {@code Chain.check}, only reads reach a metastore. */
class CheckTest {
    @RegisterExtension
    final KernelExtension proxy = new KernelExtension().server("unguarded: true");

    private final FakeMetastore primary =
            proxy.primary("main", FakeMetastore.builder().database("sales", db -> db.table("t")));

    private static Table table() {
        Table table = new Table();
        table.setDbName("sales");
        table.setTableName("t");
        return table;
    }

    private static Call variant(Call call) throws TException {
        return call.withArguments(
                new alter_table_with_environment_context_args("sales", "t", table(), new EnvironmentContext()));
    }

    private void checkAnAlterUnder(Interceptor guard) throws TException {
        proxy.plugins(context -> {
            context.intercept(Stage.ADMIT, (call, chain) -> {
                chain.check(call.to(context.metastores().get(0)));
                return call.reply(null);
            });
            context.intercept(Stage.GUARD, guard);
        });
        proxy.client().alter_table("sales", "t", table());
    }

    @Test
    void anotherVariantOfTheWriteIsOnlyChecked() throws Exception {
        checkAnAlterUnder((call, chain) -> {
            chain.client(call).get_all_tables("sales");
            return chain.proceed(variant(call));
        });

        assertThatCalls(primary).hasMethods("get_all_tables");
    }

    @Test
    void aSideWriteFails() {
        assertThatThrownBy(() -> checkAnAlterUnder((call, chain) -> {
                    chain.client(call).alter_table("sales", "t", table());
                    return chain.proceed(call);
                }))
                .hasMessageContaining("during a check");
        assertThatCalls(primary).areNone();
    }

    @Test
    void soDoesAWriteThatIsMadeFromASideRead() {
        assertThatThrownBy(() -> checkAnAlterUnder(
                        (call, chain) -> chain.proceed(variant(call.withArguments(new get_all_tables_args("sales"))))))
                .hasMessageContaining("during a check");
        assertThatCalls(primary).areNone();
    }
}
