package dev.wdproxy.runtime.generation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.wdproxy.runtime.KernelExtension;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.Caller;
import dev.wdproxy.spi.Failure;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.spi.operation.Operation;
import dev.wdproxy.spi.operation.Trait;
import dev.wdproxy.testkit.Plugins;
import dev.wdproxy.testkit.sample.SampleCall;
import dev.wdproxy.testkit.sample.SampleMetastore;
import dev.wdproxy.testkit.sample.Samples;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.thrift.TException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Walks {@code Iface} through a plugin's client, which it keeps across reloads that add and remove a guard. */
class EveryMethodMeetsGuardsTest {
    private static final Caller ALICE = Caller.INTERNAL.provenAs("alice", new Caller.Proof("test"));
    private static final Samples SAMPLES = new Samples("sales", "t");
    /** wd answers these itself, since they concern only the connection. */
    private static final Set<String> SESSION_CALLS = Set.of("set_ugi", "setMetaConf", "flushCache", "shutdown");

    @RegisterExtension
    final KernelExtension proxy = new KernelExtension();

    final SampleMetastore metastore = proxy.closeLater(new SampleMetastore(SAMPLES));
    final List<String> seen = new CopyOnWriteArrayList<>();
    final AtomicReference<PluginContext> firstContext = new AtomicReference<>();

    private void configure(boolean refusing) {
        proxy.server(
                "unguarded: true",
                "allow-secret-calls: true",
                "check-locations: false",
                "refusing: " + refusing,
                "...");
    }

    private Plugin guard(String name) {
        return Plugins.at(Stage.GUARD, name, (call, chain) -> {
            seen.add(name + " " + call.operation() + " " + call.caller().user().orElse(""));
            return chain.proceed(call);
        });
    }

    @Test
    void everyMethodMeetsEveryGuardOfTheChainInEffect() throws Exception {
        configure(false);
        proxy.primary("main", metastore.uri())
                .plugins(
                        guard("a"),
                        guard("b"),
                        Plugins.named("door", context -> firstContext.compareAndSet(null, context)),
                        Plugins.named("wall", context -> {
                            if (context.config("refusing", Boolean.class).orElseThrow()) {
                                context.intercept(Stage.GUARD, (call, chain) -> {
                                    throw new CallRefusedException("no");
                                });
                            }
                        }))
                .start();
        Iface client = firstContext.get().client(ALICE);
        walk(client, false);

        configure(true);
        proxy.reload();
        walk(client, true);

        configure(false);
        proxy.reload();
        walk(client, false);
    }

    private void walk(Iface client, boolean refused) throws TException {
        List<SampleCall> calls = SampleCall.ofEveryMethod(SAMPLES);
        assertThat(calls).hasSizeGreaterThan(280);
        for (SampleCall call : calls) {
            String name = call.operation().name();
            Throwable ofCheck = catchThrowable(() -> firstContext.get().check(ALICE, call.arguments()));
            assertThat(metastore.takeCalls()).as("sent for a check of " + name).isEmpty();
            List<String> seenInCheck = List.copyOf(seen);
            seen.clear();

            // A fresh session, since a refused set_ugi would fail all later calls.
            Iface session = SESSION_CALLS.contains(name) ? firstContext.get().client(ALICE) : client;
            Throwable thrown = catchThrowable(() -> call.on(session));
            List<String> sent = metastore.takeCalls().stream()
                    .map(received -> received.operation().name())
                    .toList();

            if (SESSION_CALLS.contains(name)) {
                assertThat(sent).as(name).isEmpty();
            } else {
                assertThat(seen)
                        .as(name)
                        .containsExactly("a " + name + " alice", "b " + name + " alice")
                        .isEqualTo(seenInCheck);
                if (refused) {
                    assertThat(List.of(thrown, ofCheck)).allSatisfy(failure -> {
                        assertThat(failure).hasMessage("wd refused " + name + ": wall: no");
                        assertThat(Failure.of((TException) failure)).isEqualTo(Failure.REFUSED);
                    });
                    assertThat(sent).as(name).isEmpty();
                } else {
                    assertPassed(call.operation(), thrown, ofCheck, sent);
                }
            }
            seen.clear();
        }
    }

    /** The runtime itself holds back one-way calls, and the samples' partition expressions, which are no real ones. */
    private static void assertPassed(Operation operation, Throwable thrown, Throwable ofCheck, List<String> sent) {
        if (operation.is(Trait.ONEWAY)) {
            assertThat(thrown).hasMessageContaining("one-way call");
            return;
        }
        assertThat(ofCheck).as(operation.name()).isNull();
        if (thrown == null) {
            // The fake does not record getVersion, since wd also sends it on every new connection.
            assertThat(sent).isEqualTo(operation.name().equals("getVersion") ? List.of() : List.of(operation.name()));
        } else {
            assertThat(thrown).hasMessageContaining("partition expression");
        }
    }
}
