package dev.wdproxy.runtime.chain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.runtime.KernelExtension;
import dev.wdproxy.runtime.message.Structs;
import dev.wdproxy.runtime.wire.Bytes;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.Caller;
import dev.wdproxy.spi.Interceptor;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.spi.operation.Kind;
import dev.wdproxy.spi.operation.Operation;
import dev.wdproxy.spi.operation.Operations;
import dev.wdproxy.testkit.Plugins;
import dev.wdproxy.testkit.Threads;
import dev.wdproxy.testkit.fake.FakeMetastore;
import dev.wdproxy.testkit.sample.Samples;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.hive.metastore.api.CompactionRequest;
import org.apache.hadoop.hive.metastore.api.CompactionType;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_all_databases_args;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TBase;
import org.apache.thrift.transport.TTransportException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ChainTest {
    @RegisterExtension
    final KernelExtension proxy = new KernelExtension();

    final FakeMetastore primary = proxy.primary("a", FakeMetastore.builder().database("sales", db -> db.table("t")));
    final List<String> seen = new CopyOnWriteArrayList<>();

    public static final class WriteFreeze implements Plugin {
        public record Config(Set<String> databases) {}

        @Override
        public void configure(PluginContext context) {
            context.config("write-freeze", Config.class)
                    .ifPresent(config -> context.intercept(Stage.GUARD, (call, chain) -> {
                        if (call.targets().stream()
                                .anyMatch(
                                        t -> t.isWritten() && config.databases().contains(t.database()))) {
                            throw new CallRefusedException("database is frozen");
                        }
                        return chain.proceed(call);
                    }));
        }
    }

    private Interceptor noting(String name) {
        return (call, chain) -> {
            seen.add(name);
            return chain.proceed(call);
        };
    }

    @Test
    void aRefusalNamesThePluginInAFormThatNoClientResendsOn() throws Exception {
        proxy.plugins(new WriteFreeze()).server("unguarded: true", "write-freeze: {databases: [sales]}");
        Iface client = proxy.client();

        assertThatThrownBy(() -> client.truncate_table("Sales", "t", null))
                .isEqualTo(new MetaException("wd refused truncate_table: write-freeze: database is frozen"));
        assertThatThrownBy(() -> client.compact(new CompactionRequest("sales", "t", CompactionType.MAJOR)))
                .isInstanceOfSatisfying(
                        TApplicationException.class,
                        e -> assertThat(e.getType()).isEqualTo(TApplicationException.INVALID_PROTOCOL));
        assertThat(primary.receivedCalls()).isEmpty();
    }

    @Test
    void orderIsByStageThenDeclarationThenName() throws Exception {
        proxy.server("disabled-plugins: [off]")
                .plugins(
                        Plugins.at(Stage.SHAPE, "a-cache", noting("a-cache")),
                        Plugins.at(Stage.GUARD, "d", noting("d")),
                        Plugins.at(Stage.GUARD, "b", noting("b"), "c"),
                        Plugins.at(Stage.GUARD, "c", noting("c"), "a-cache"),
                        Plugins.at(Stage.GUARD, "off", noting("off")),
                        Plugins.named(
                                "writes",
                                context -> context.intercept(
                                        Stage.GUARD, operation -> operation.kind() == Kind.WRITE, noting("writes"))),
                        Plugins.at(Stage.OBSERVE, "z", noting("z")));

        proxy.client().get_all_databases();

        assertThat(seen).containsExactly("z", "c", "b", "d", "a-cache");
    }

    @Test
    void withNoWritePolicyNoWriteIsForwarded() throws Exception {
        proxy.plugins(Plugins.at(Stage.OBSERVE, "bystander", noting("bystander")));

        assertThatThrownBy(() -> proxy.client().drop_table("sales", "t", true))
                .hasMessageStartingWith("wd refused drop_table: no plugin decides")
                .hasMessageContaining("'unguarded: true'");
        assertThat(primary.receivedCalls()).isEmpty();
    }

    @Test
    void secretsAreRefusedUnlessEnabled() throws Exception {
        primary.on("get_master_keys").answer(arguments -> List.of("key"));
        Iface client = proxy.server("unguarded: true").client();
        assertThatThrownBy(client::get_master_keys).hasMessageContaining("allow-secret-calls");

        proxy.server("allow-secret-calls: true").reload();
        assertThat(client.get_master_keys()).containsExactly("key");
    }

    @Test
    void aFaultNamesThePluginAndHarmsNoOtherCall() throws Exception {
        proxy.plugins(
                Plugins.at(Stage.OBSERVE, "outer", noting("outer")),
                Plugins.at(Stage.SHAPE, "shaky", (call, chain) -> switch (call.operation()
                        .action()) {
                    case GET_DATABASE -> throw new IllegalStateException("password hunter2");
                    case LIST_TABLES -> null;
                    case GET_FIELDS -> call.reply("a string");
                    case GET_SCHEMA -> chain.proceed(call.withArguments(new get_all_databases_args()));
                    case GET_FUNCTION -> throw new TTransportException("TTransportException in a library");
                    default -> chain.proceed(call);
                }));
        Iface client = proxy.client();

        assertThatThrownBy(() -> client.get_database("sales"))
                .hasMessageContainingAll("get_database", "'shaky'")
                .hasMessageNotContaining("hunter2");
        assertThatThrownBy(() -> client.get_all_tables("sales")).hasMessageContaining("'shaky' gave no reply");
        assertThatThrownBy(() -> client.get_fields("sales", "t")).hasMessageContaining("'shaky' failed");
        assertThatThrownBy(() -> client.get_schema("sales", "t")).hasMessageContaining("'shaky' gave no reply");
        assertThatThrownBy(() -> client.get_function("sales", "f"))
                .isInstanceOf(MetaException.class)
                .hasMessageNotContaining("Exception");
        assertThat(client.get_all_databases()).contains("sales");
        assertThat(proxy.log()).contains("ERROR Plugin 'shaky' broke down in get_database");
    }

    @Test
    void declaredExceptionsCanBeCaughtAndSideCallsRunThroughTheRest() throws Exception {
        proxy.plugins(
                Plugins.at(Stage.SHAPE, "later", noting("later")),
                Plugins.at(Stage.GUARD, "fallback", (call, chain) -> {
                    try {
                        return chain.proceed(call);
                    } catch (NoSuchObjectException e) {
                        return call.reply(chain.client(call).get_database("default"));
                    }
                }));

        assertThat(proxy.client("alice").get_database("gone").getName()).isEqualTo("default");
        assertThat(seen).containsExactly("later", "later");
        assertThat(primary.receivedCalls()).hasSize(2).allMatch(call -> "alice".equals(call.user()));
    }

    @Test
    void theGeneratedIfacePassesEveryParameterOfEveryMethod() throws Exception {
        List<TBase<?, ?>> arrived = new ArrayList<>();
        proxy.plugins(Plugins.at(Stage.OBSERVE, "catcher", (call, chain) -> {
            arrived.add(call.arguments());
            throw new CallRefusedException("caught");
        }));
        Iface embedded = proxy.start().client(Caller.INTERNAL);

        for (Method method : Iface.class.getMethods()) {
            Operation operation = Operations.named(method.getName());
            TBase<?, ?> arguments =
                    Structs.decode(Bytes.of(new Samples("sales", "t").arguments(operation)), operation.arguments());
            Object[] parameters = operation.arguments().fields().stream()
                    .map(field -> Structs.get(arguments, field.id()))
                    .toArray();

            assertThatThrownBy(() -> method.invoke(embedded, parameters))
                    .cause()
                    .hasMessage("wd refused " + operation + ": catcher: caught");
            assertThat((Object) arrived.remove(0)).isEqualTo(arguments);
        }
    }

    @Test
    void theEmbeddedIfaceAnswersAsAConnectionDoes() throws Exception {
        Iface embedded = proxy.start().client(new Caller(Optional.of("alice"), List.of(), Optional.empty()));

        assertThat(embedded.get_all_tables("sales")).containsExactly("t");
        assertThat(embedded.get_num_partitions_by_filter("sales", "t", "")).isZero();
        assertThatThrownBy(() -> embedded.get_database("gone")).isInstanceOf(NoSuchObjectException.class);
        assertThat(primary.receivedCalls().get(0).user()).isEqualTo("alice");
    }

    @Test
    void anOldChainIsClosedWhenItsLastCallEndsAndRetainedObjectsOutliveIt() throws Exception {
        AtomicInteger chains = new AtomicInteger();
        proxy.plugins(Plugins.named("p", context -> {
            int chain = chains.incrementAndGet();
            context.retained("key", AutoCloseable.class, () -> () -> seen.add("retained by " + chain));
            context.onClose(() -> seen.add("chain " + chain));
        }));
        primary.on("get_all_tables").freeze();
        Iface client = proxy.client();
        Future<List<String>> inFlight = Threads.start(() -> client.get_all_tables("sales"));
        Threads.await(() -> !primary.receivedCalls().isEmpty());

        proxy.reload();
        assertThat(seen).isEmpty();
        primary.clearFaults();
        assertThat(inFlight.get()).containsExactly("t");
        assertThat(seen).containsExactly("chain 1");
        proxy.stop();
        assertThat(seen).containsExactly("chain 1", "chain 2", "retained by 1");
    }
}
