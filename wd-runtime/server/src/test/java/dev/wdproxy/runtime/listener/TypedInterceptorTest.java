package dev.wdproxy.runtime.listener;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.runtime.Proxy;
import dev.wdproxy.runtime.server.ServerExtension;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.Caller;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.spi.TypedInterceptor;
import dev.wdproxy.spi.operation.Action;
import dev.wdproxy.spi.operation.Operations;
import dev.wdproxy.testkit.Plugins;
import dev.wdproxy.testkit.fake.FakeMetastore;
import dev.wdproxy.testkit.fake.ReceivedCall;
import dev.wdproxy.testkit.sample.RawClient;
import dev.wdproxy.testkit.sample.SampleMetastore;
import dev.wdproxy.testkit.sample.Samples;
import java.nio.ByteBuffer;
import org.apache.hadoop.hive.metastore.api.Function;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.GetTableResult;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class TypedInterceptorTest {
    @RegisterExtension
    final ServerExtension proxy = new ServerExtension().server("unguarded: true");

    final FakeMetastore primary = proxy.primary("a", FakeMetastore.builder().database("sales", db -> db.table("t")));

    abstract static class Functions extends TypedInterceptor<String> {
        @Override
        public void create_function(Function function) throws TException {
            if (function.getFunctionName() == null && function.getDbName().equals("refused")) {
                throw new CallRefusedException("no name");
            }
            function.setOwnerName(shared());
            next().create_function(function);
        }

        @Override
        public Function get_function(String database, String name) throws TException {
            Function function = next().get_function(database, name);
            function.setOwnerName(shared());
            return function;
        }

        @Override
        public void drop_function(String database, String name) throws TException {
            if (get_all_tables(database).isEmpty()) {
                throw new NoSuchObjectException(
                        "no tables, says " + call().caller().user().orElseThrow());
            }
            throw new IllegalStateException("a bug");
        }

        @Override
        public GetTableResult get_table_req(GetTableRequest request) {
            Table table = new Table();
            table.setOwner(shared());
            return new GetTableResult(table);
        }
    }

    abstract static class OneVariant extends TypedInterceptor<String> {
        @Override
        public void create_table(Table table) throws TException {
            throw new CallRefusedException(shared());
        }
    }

    @TypedInterceptor.Partial(Action.CREATE_TABLE)
    abstract static class OneVariantOnPurpose extends OneVariant {}

    private ServerExtension with(Class<? extends TypedInterceptor<String>> typed) {
        return proxy.plugins(Plugins.named("typed", context -> context.intercept(Stage.SHAPE, typed, "me")));
    }

    @Test
    void overriddenMethodsChangeArgumentsAndResultsAndKeepUnknownFields() throws Exception {
        SampleMetastore newer = proxy.closeLater(new SampleMetastore(new Samples("sales", "t")));
        newer.answer(operation -> function(0, "it"));
        RawClient client = with(Functions.class).primary("a", newer.uri()).rawClient();

        client.call("create_function", function(1, "it"));

        assertThat(newer.takeCalls().get(0).arguments()).isEqualTo(function(1, "me"));
        assertThat(client.call("get_function", new Samples("sales", "t").arguments(Operations.named("get_function"))))
                .isEqualTo(function(0, "me"));
    }

    /** A struct whose one field is a Function with an owner, an unknown type and an unknown field. */
    private static byte[] function(int field, String owner) {
        return ByteBuffer.allocate(36)
                .put(TType.STRUCT)
                .putShort((short) field)
                .put(TType.STRING)
                .putShort((short) 2)
                .putInt(1)
                .put((byte) 'd')
                .put(TType.STRING)
                .putShort((short) 4)
                .putInt(2)
                .put(owner.getBytes(UTF_8))
                .put(TType.I32)
                .putShort((short) 7)
                .putInt(99)
                .put(TType.I32)
                .putShort((short) 77)
                .putInt(1)
                .array();
    }

    @Test
    void itCanAnswerRefuseThrowAndMakeSideCalls() throws Exception {
        Iface client = with(Functions.class).client("alice");
        Function nameless = new Function();
        nameless.setDbName("refused");

        assertThat(client.get_table_req(new GetTableRequest("any", "any"))
                        .getTable()
                        .getOwner())
                .isEqualTo("me");
        assertThatThrownBy(() -> client.create_function(nameless))
                .hasMessage("wd refused create_function: typed: no name");
        assertThatThrownBy(() -> client.drop_function("default", "f"))
                .isEqualTo(new NoSuchObjectException("no tables, says alice"));
        assertThatThrownBy(() -> client.drop_function("sales", "f"))
                .hasMessageContainingAll("drop_function", "plugin 'typed' failed");
        assertThat(primary.receivedCalls())
                .map(ReceivedCall::method)
                .containsExactly("get_all_tables", "get_all_tables");
    }

    @Test
    void otherOperationsAreNotDecoded() throws Exception {
        SampleMetastore older = proxy.closeLater(new SampleMetastore(new Samples("sales", "t")));
        // Both lack required fields, so Hive's classes would refuse them.
        older.answer(operation -> new byte[] {TType.STRUCT, 0, 0, 0, 0});

        assertThat(with(Functions.class).primary("a", older.uri()).rawClient().call("get_open_txns_req", new byte[] {
                    TType.STRUCT, 0, 1, 0, 0
                }))
                .containsExactly(TType.STRUCT, 0, 0, 0, 0);
    }

    @Test
    void someVariantsWithoutTheOthersStopTheStartUnlessThatIsDeclared() throws Exception {
        assertThatThrownBy(with(OneVariant.class)::start)
                .hasMessage("plugin 'typed': OneVariant overrides some variants of CREATE_TABLE but not"
                        + " [create_table_req, create_table_with_constraints, create_table_with_environment_context];"
                        + " override them too, or mark it @Partial(Action.CREATE_TABLE)");

        assertThatThrownBy(() -> with(OneVariantOnPurpose.class).client().create_table(new Table()))
                .hasMessageEndingWith("typed: me");
    }

    @Test
    void aChainCanBeEmbeddedWithNoSocket() throws Exception {
        String yaml = "primary-meta-store: {name: a, remote-meta-store-uris: '" + primary.uri() + "'}";
        try (Proxy embedded = Proxy.embed(
                yaml, Plugins.named("typed", context -> context.intercept(Stage.SHAPE, Functions.class, "me")))) {
            Iface metastore = embedded.client(Caller.INTERNAL);

            assertThat(metastore.get_all_tables("sales")).containsExactly("t");
            assertThat(metastore
                            .get_table_req(new GetTableRequest("sales", "t"))
                            .getTable()
                            .getOwner())
                    .isEqualTo("me");
        }
    }
}
