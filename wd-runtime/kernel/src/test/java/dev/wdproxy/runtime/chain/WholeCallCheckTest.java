package dev.wdproxy.runtime.chain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.runtime.KernelExtension;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.Caller;
import dev.wdproxy.spi.Failure;
import dev.wdproxy.spi.Interceptor;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.spi.operation.Kind;
import dev.wdproxy.spi.operation.Operations;
import dev.wdproxy.testkit.Plugins;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.drop_database_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.drop_table_args;
import org.apache.thrift.TException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** {@link PluginContext#check}, among interceptors that do not know that checks exist. */
class WholeCallCheckTest {
    private static final Caller ALICE = Caller.INTERNAL.claiming("alice", List.of());

    @RegisterExtension
    final KernelExtension proxy = new KernelExtension().server("unguarded: true", "check-locations: false");

    final FakeMetastore main = proxy.primary("main", FakeMetastore.builder().database("sales", db -> db.table("t")));
    final AtomicReference<PluginContext> context = new AtomicReference<>();

    private void check(Caller caller, Plugin... plugins) throws TException {
        Plugin door = Plugins.named("door", context::set);
        proxy.plugins(Stream.concat(Stream.of(door), Stream.of(plugins)).toArray(Plugin[]::new))
                .start();
        try {
            context.get().check(caller, new drop_table_args("sales", "t", true));
        } finally {
            proxy.stop();
            assertThat(main.receivedCalls())
                    .allMatch(call -> Operations.named(call.method()).kind() == Kind.READ);
        }
    }

    private void assertRefused(String reason, Plugin... plugins) {
        assertThatThrownBy(() -> check(ALICE, plugins))
                .hasMessageContaining(reason)
                .isInstanceOfSatisfying(
                        MetaException.class, e -> assertThat(Failure.of(e)).isEqualTo(Failure.REFUSED));
    }

    @Test
    void itPassesFromAdmissionToTheGuardsAndNobodySeesItSucceed() throws Exception {
        List<String> events = new CopyOnWriteArrayList<>();
        check(ALICE, Plugins.named("everywhere", own -> {
            for (Stage stage : Stage.values()) {
                own.intercept(stage, (call, chain) -> {
                    events.add(stage + " " + call.isCheck());
                    Reply reply = chain.proceed(call);
                    events.add("succeeded");
                    return reply;
                });
            }
        }));

        assertThat(events).containsExactly("ADMIT true", "ROUTE true", "ROUTED true", "GUARD true");
    }

    @Test
    void anInterceptorThatAnswersOrSwallowsFailuresDoesNotAllowIt() {
        for (Stage stage : List.of(Stage.ADMIT, Stage.ROUTE, Stage.ROUTED, Stage.GUARD)) {
            assertRefused("would not let the call", Plugins.at(stage, "answers", (call, chain) -> call.reply(null)));
        }
        assertRefused("would not let the call", Plugins.at(Stage.ADMIT, "swallows", (call, chain) -> {
            try {
                return chain.proceed(call);
            } catch (TException e) {
                return call.reply(null);
            }
        }));
    }

    @Test
    void aCallerWhoMayNotCallIsRefused() {
        Caller impostor =
                Caller.INTERNAL.provenAs("bob", new Caller.Proof("test")).actingFor("root");

        assertThatThrownBy(() -> check(impostor)).hasMessageContaining("may not act as");
    }

    @Test
    void anotherWriteIsNeitherSentNorTakenForTheCall() {
        Interceptor bySideCall = (call, chain) -> {
            chain.client(call).drop_table("sales", "t", true);
            return chain.proceed(call);
        };
        Interceptor byProceed = (call, chain) -> {
            chain.proceed(call.withArguments(new drop_database_args("scratch", true, true)));
            return chain.proceed(call);
        };
        for (Interceptor writer : List.of(bySideCall, byProceed)) {
            assertThatThrownBy(() -> check(ALICE, Plugins.at(Stage.ADMIT, "writer", writer)))
                    .hasMessageContaining("during a check");
        }
    }

    @Test
    void notEvenASideReadLeadsToAWriteBehindTheGuards() {
        Plugin reads = Plugins.at(Stage.ADMIT, "reads", (call, chain) -> {
            chain.reader(call, context.get().metastores().get(0)).get_all_databases();
            return chain.proceed(call);
        });
        Plugin writes = Plugins.at(Stage.SHAPE, "writes", (call, chain) -> {
            chain.client(call).drop_table("sales", "t", true);
            return chain.proceed(call);
        });

        assertThatThrownBy(() -> check(ALICE, reads, writes)).hasMessageContaining("plugin 'writes' failed");
    }

    @Test
    void everyLegOfAFannedOutWriteMustPass() {
        proxy.federated("mirror", FakeMetastore.builder());
        Plugin router = Plugins.named(
                "router",
                own -> own.route((call, chain) -> chain.fanOut(
                                own.metastores().stream().map(call::to).toList())
                        .get(0)
                        .get()));

        assertRefused("not the mirror", router, Plugins.at(Stage.GUARD, "guard", (call, chain) -> {
            if (!call.metastore().orElseThrow().isPrimary()) {
                throw new CallRefusedException("not the mirror");
            }
            return chain.proceed(call);
        }));
    }
}
