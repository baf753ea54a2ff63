package dev.wdproxy.runtime.generation;

import static dev.wdproxy.testkit.fake.ReceivedCallsAssert.assertThatCalls;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.wdproxy.runtime.DryRun;
import dev.wdproxy.runtime.KernelExtension;
import dev.wdproxy.runtime.config.Source;
import dev.wdproxy.runtime.config.Sources;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.Caller;
import dev.wdproxy.spi.Failure;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.spi.operation.Action;
import dev.wdproxy.testkit.Plugins;
import dev.wdproxy.testkit.Threads;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TException;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PluginClientTest {
    private static final Caller ALICE = Caller.INTERNAL.provenAs("alice", new Caller.Proof("test"));

    @RegisterExtension
    final KernelExtension proxy = new KernelExtension().server("unguarded: true");

    final FakeMetastore main = proxy.primary("main", FakeMetastore.builder().database("sales", db -> db.table("t")));
    final AtomicReference<PluginContext> context = new AtomicReference<>();

    private PluginContext start(Plugin... others) {
        Plugin door = Plugins.named("door", context::set);
        proxy.plugins(Stream.concat(Stream.of(door), Stream.of(others)).toArray(Plugin[]::new))
                .start();
        return context.get();
    }

    private static Failure failureOf(ThrowingCallable call) {
        return Failure.of((TException) catchThrowable(call));
    }

    private static String outcome(PluginContext context) {
        try {
            return context.client(ALICE).get_database("sales").getName();
        } catch (TException e) {
            return Failure.of(e) + e.getMessage().substring(e.getMessage().indexOf(':'));
        }
    }

    @Test
    void hooksReachTheChainThatIsInEffectIfThereIsOne() {
        List<String> outcomes = new ArrayList<>();
        start(Plugins.named("hooks", own -> {
            own.onStart(() -> outcomes.add("start " + outcome(own)));
            own.onClose(() -> outcomes.add("close " + outcome(own)));
        }));
        proxy.reload();
        proxy.stop();

        assertThat(outcomes)
                .containsExactly(
                        "start UNAVAILABLE: wd has not started, or only checks its files",
                        "start sales",
                        "close sales",
                        "close UNAVAILABLE: wd has stopped");
    }

    @Test
    void nothingLeavesADryRun() {
        Sources sources = Sources.of(Source.of(
                "files",
                "unguarded: true\nprimary-meta-store: {name: a, remote-meta-store-uris: '" + main.uri() + "'}"));
        try (DryRun run = new DryRun(sources, List.of(Plugins.named("door", context::set)), proxy.home())) {
            run.chain();
            assertThatThrownBy(() -> context.get().client(ALICE).drop_table("sales", "t", true))
                    .hasMessageContaining("only checks its files");
        }
        assertThat(main.acceptedConnections()).isZero();
    }

    @Test
    void aKeptClientDoesNotKeepItsChainAlive() throws Exception {
        Iface client = start().client(ALICE);
        client.get_all_databases();
        WeakReference<Object> oldChain =
                new WeakReference<>(context.get().metastores().get(0));
        FakeMetastore other = proxy.primary("main", FakeMetastore.builder().database("hr"));
        proxy.reload();

        Threads.await(() -> {
            System.gc();
            return oldChain.refersTo(null);
        });
        assertThat(client.get_all_databases()).contains("hr");
        assertThatCalls(other).areAllFrom("alice");
    }

    @Test
    void useInsideAnInterceptorFailsAtOnceOnEveryThreadOfTheCall() {
        Iface client = start(
                        Plugins.at(
                                Stage.ADMIT,
                                "fan",
                                (call, chain) -> call.writes()
                                        ? chain.proceed(call)
                                        : chain.fanOut(List.of(call)).get(0).get()),
                        Plugins.at(Stage.GUARD, "nested", (call, chain) -> {
                            context.get().client(call.caller()).get_database("sales");
                            return chain.proceed(call);
                        }))
                .client(ALICE);

        assertThatThrownBy(() -> proxy.client().drop_table("sales", "t", true)).hasMessageContaining("inside a call");
        assertThatThrownBy(() -> client.get_database("sales"))
                .hasMessageContainingAll("plugin 'door'", "must use Chain.client");
        assertThatCalls(main).areNone();
    }

    @Test
    void aRecursionThroughAPluginsOwnThreadsEndsToo() {
        Iface client = start(Plugins.at(Stage.ADMIT, "nested", (call, chain) -> {
                    try {
                        return call.reply(
                                Threads.start(() -> context.get().client(ALICE).get_all_databases())
                                        .get());
                    } catch (ExecutionException e) {
                        throw (TException) e.getCause();
                    } catch (InterruptedException e) {
                        throw new IllegalStateException(e);
                    }
                }))
                .client(ALICE);

        assertThatThrownBy(client::get_all_databases).hasMessageContaining("already has 1000 calls in flight");
    }

    @Test
    void aProvenCallerCannotBecomeSomeoneElse() {
        Iface client = start().client(ALICE);

        assertThatThrownBy(() -> client.set_ugi("root", List.of())).hasMessageContaining("may not act as");
        assertThat(failureOf(client::get_all_databases)).isEqualTo(Failure.REFUSED);
        assertThatCalls(main).areNone();
    }

    @Test
    void threadsThatShareAClientShareOneSession() throws Exception {
        Iface client = start().client(Caller.INTERNAL);
        List<Future<Boolean>> claims = IntStream.range(0, 8)
                .mapToObj(i -> Threads.start(() -> {
                    boolean won = catchThrowable(() -> client.set_ugi("user" + i, List.of())) == null;
                    client.get_database("sales");
                    return won;
                }))
                .toList();
        List<String> winners = new ArrayList<>();
        for (int i = 0; i < claims.size(); i++) {
            if (claims.get(i).get()) {
                winners.add("user" + i);
            }
        }

        assertThat(winners).hasSize(1);
        assertThatCalls(main).hasCalls("get_database", 8).areAllFrom(winners.get(0));
    }

    @Test
    void failuresHaveThriftsTypesAndCanBeToldApart() {
        Iface client = start(Plugins.named(
                        "faulty",
                        own -> own.intercept(Stage.SHAPE, Action.CREATE_DATABASE, (call, chain) -> {
                            chain.proceed(call);
                            throw new IllegalStateException("after the write");
                        })))
                .client(ALICE);
        Database created = new Database();
        created.setName("hr");
        main.on("drop_table").dropAfter();

        assertThat(failureOf(() -> client.get_database("gone"))).isEqualTo(Failure.METASTORE_ERROR);
        assertThat(failureOf(client::get_master_keys)).isEqualTo(Failure.REFUSED);
        assertThat(failureOf(() -> client.get_table_req(new GetTableRequest()))).isEqualTo(Failure.REFUSED);
        assertThat(failureOf(() -> client.drop_table("sales", "t", true))).isEqualTo(Failure.OUTCOME_UNKNOWN);
        assertThat(failureOf(() -> client.create_database(created))).isEqualTo(Failure.OUTCOME_UNKNOWN);
        main.stop();
        assertThat(failureOf(() -> client.get_database("sales"))).isEqualTo(Failure.UNAVAILABLE);
        assertThatThrownBy(() -> client.get_database("sales")).isInstanceOf(MetaException.class);
        assertThatThrownBy(client::get_master_keys).isInstanceOf(TApplicationException.class);
    }

    @Test
    void aRefusalOrAnOutageThatFollowsAWriteDoesNotSayThatNothingHappened() {
        Iface client = start(Plugins.named("late", own -> {
                    own.intercept(Stage.GUARD, Action.CREATE_DATABASE, (call, chain) -> {
                        chain.proceed(call);
                        throw new CallRefusedException("the reply is not for you");
                    });
                    own.intercept(Stage.SHAPE, Action.DROP_TABLE, (call, chain) -> {
                        Reply reply = chain.proceed(call);
                        main.stop();
                        chain.client(call).get_all_tables("sales");
                        return reply;
                    });
                }))
                .client(ALICE);
        Database created = new Database();
        created.setName("hr");

        assertThat(failureOf(() -> client.create_database(created))).isEqualTo(Failure.OUTCOME_UNKNOWN);
        assertThat(failureOf(() -> client.drop_table("sales", "t", true))).isEqualTo(Failure.OUTCOME_UNKNOWN);
        assertThatCalls(main).hasCalls("create_database", 1);
        assertThatCalls(main).hasCalls("drop_table", 1);
        assertThat(failureOf(() -> client.create_database(created))).isEqualTo(Failure.UNAVAILABLE);
    }

    @Test
    void aMetastoreCannotPassForWdByItsWording() {
        main.on("drop_table").fail(new MetaException("wd refused drop_table: no"));

        assertThat(failureOf(() -> start().client(ALICE).drop_table("sales", "t", true)))
                .isEqualTo(Failure.METASTORE_ERROR);
    }

    @Test
    void resultsCountAgainstTheBudgetForAsLongAsTheyAreKept() throws Exception {
        proxy.server("memory: {budget: 10MB, wait-timeout: 30s}");
        main.on("get_all_tables").answer(arguments -> Collections.nCopies(300, "t".repeat(1000)));
        Iface client = start().client(ALICE);
        List<List<String>> kept = new ArrayList<>();

        assertThatThrownBy(() -> {
                    for (int i = 0; i < 100; i++) {
                        kept.add(client.get_all_tables("sales"));
                    }
                })
                .hasMessageContaining("memory.budget");
        assertThat(context.get().status().memory().usedByCalls()).isGreaterThan(3_000_000);
        assertThat(kept).hasSizeBetween(1, 99);

        // Dropped results must not hold up others, although their client is never used or closed again.
        kept.clear();
        main.clearFaults();
        main.on("get_all_tables").answer(arguments -> Collections.nCopies(2000, "t".repeat(1000)));
        assertThat(proxy.client().get_all_tables("sales")).hasSize(2000);
        Threads.await(() -> {
            System.gc();
            return context.get().status().memory().usedByCalls() == 0;
        });
    }

    @Test
    void callsShowTheirFrontDoor() throws Exception {
        List<String> doors = new CopyOnWriteArrayList<>();
        PluginContext door = start(Plugins.at(Stage.CONNECT, "watch", (call, chain) -> {
            doors.add(call.frontDoor().toString());
            return chain.proceed(call);
        }));

        door.client(ALICE).get_all_databases();
        proxy.client().get_all_databases();
        door.reader(door.metastores().get(0), Duration.ofSeconds(30)).get_all_databases();

        assertThat(doors).containsExactly("plugin:door", "embedder", "wd");
    }
}
