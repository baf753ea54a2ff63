package dev.wdproxy.distribution;

import static dev.wdproxy.testkit.fake.ReceivedCallsAssert.assertThatCalls;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.Caller;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.spi.operation.Kind;
import dev.wdproxy.spi.operation.Trait;
import dev.wdproxy.testkit.Plugins;
import dev.wdproxy.testkit.ProxyExtension;
import dev.wdproxy.testkit.fake.FakeMetastore;
import dev.wdproxy.testkit.sample.SampleCall;
import dev.wdproxy.testkit.sample.SampleMetastore;
import dev.wdproxy.testkit.sample.Samples;
import java.net.InetAddress;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.DataOperationType;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.GetValidWriteIdsRequest;
import org.apache.hadoop.hive.metastore.api.LockComponent;
import org.apache.hadoop.hive.metastore.api.LockLevel;
import org.apache.hadoop.hive.metastore.api.LockRequest;
import org.apache.hadoop.hive.metastore.api.LockType;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.create_database_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.create_table_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_all_databases_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_valid_write_ids_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.lock_args;
import org.apache.thrift.TException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A plugin's client and check, beside the Thrift port, through all the shipped plugins. */
class FrontDoorsTest {
    private static final Caller ALICE =
            new Caller(Optional.of("alice"), List.of(), Optional.of(InetAddress.getLoopbackAddress()));
    private static final String PREFIXED = "database-resolution: PREFIXED";
    private static final String WHITELIST = "access-control-type: READ_AND_WRITE_ON_DATABASE_WHITELIST";
    private static final String POLICY = """
            user-policy:
              trust-set-ugi: true
              rules:
              - {allow: [read, write, drop], users: [alice], databases: [sales, frozen]}
              - {deny: [read], users: [alice], tables: [salaries]}
            """;

    @RegisterExtension
    final ProxyExtension proxy = new ProxyExtension();

    final AtomicReference<PluginContext> door = new AtomicReference<>();

    private PluginContext start(Plugin... others) {
        Stream<Plugin> shipped = ServiceLoader.load(Plugin.class).stream().map(ServiceLoader.Provider::get);
        Plugin own = Plugins.named("door", context -> door.compareAndSet(null, context));
        proxy.plugins(Stream.concat(shipped, Stream.concat(Stream.of(own), Stream.of(others)))
                        .toArray(Plugin[]::new))
                .start();
        return door.get();
    }

    @Test
    void everyMethodEndsAsItDoesOverTheThriftPortAlsoAcrossReloads() throws Exception {
        SampleMetastore a = proxy.closeLater(new SampleMetastore(new Samples("sales", "t")));
        SampleMetastore b = proxy.closeLater(new SampleMetastore(new Samples("sales", "t")));
        proxy.server(PREFIXED, "check-locations: false")
                .primary("a", a.uri(), "access-control-type: READ_AND_WRITE_AND_CREATE")
                .federated(
                        "b",
                        b.uri(),
                        WHITELIST,
                        "writable-database-white-list: [sales]",
                        "mapped-tables: [{database: sales, mapped-tables: [t, salaries]}]");
        Doors doors = new Doors(start().client(ALICE), proxy.client("alice"), a, b);
        assertThat(doors.compare("b_sales", "salaries")).containsEntry("drop_table", "answered");

        proxy.server(PREFIXED, "check-locations: false", POLICY).reload();
        assertThat(doors.compare("b_sales", "t")).containsEntry("drop_table", "answered");
        assertThat(doors.compare("b_frozen", "t").get("drop_table")).contains("access-control");
        assertThat(doors.compare("b_sales", "unmapped").get("drop_table")).startsWith("NoSuchObjectException");
        assertThat(doors.compare("b_sales", "salaries").get("drop_table")).startsWith("NoSuchObjectException");

        proxy.server(PREFIXED, "check-locations: false", "...").reload();
        assertThat(doors.compare("b_sales", "salaries")).containsEntry("drop_table", "answered");
    }

    private final class Doors {
        private final Iface plugin;
        private final Iface thrift;
        private final List<SampleMetastore> metastores;

        Doors(Iface plugin, Iface thrift, SampleMetastore... metastores) {
            this.plugin = plugin;
            this.thrift = thrift;
            this.metastores = List.of(metastores);
        }

        /** Returns each method's outcome. A one-way call has none that a Thrift client could see. */
        Map<String, String> compare(String database, String table) {
            Map<String, String> outcomes = new TreeMap<>();
            for (SampleCall call : SampleCall.ofEveryMethod(new Samples(database, table))) {
                String name = call.operation().name();
                if (call.operation().is(Trait.ONEWAY)) {
                    continue;
                }
                String what = name + " of " + database + "." + table;
                Throwable ofCheck = catchThrowable(() -> door.get().check(ALICE, call.arguments()));
                assertThat(takeWrites()).as("sent for a check of " + what).isEmpty();
                Object expected = outcome(call, thrift);
                List<String> writes = takeWrites();

                assertThat(outcome(call, plugin)).as(what).isEqualTo(expected);
                assertThat(takeWrites()).as(what).isEqualTo(writes);
                if (expected instanceof Thrown thrown && thrown.isRefusalByAGuard()) {
                    assertThat(ofCheck).as("the check of " + what).hasMessage(thrown.message());
                    assertThat(writes).as(what).isEmpty();
                } else if (!writes.isEmpty()) {
                    assertThat(ofCheck).as("the check of " + what).isNull();
                }
                outcomes.put(
                        name, expected instanceof Thrown thrown ? thrown.type() + " " + thrown.message() : "answered");
            }
            return outcomes;
        }

        private List<String> takeWrites() {
            return metastores.stream()
                    .flatMap(metastore -> metastore.takeCalls().stream())
                    .filter(received -> received.operation().kind() != Kind.READ)
                    .map(received -> received.operation().name())
                    .toList();
        }
    }

    private record Thrown(String type, String message) {
        boolean isRefusalByAGuard() {
            return message.matches("wd refused \\w+: (access-control|mapped-tables|user-policy): .*");
        }
    }

    private static Object outcome(SampleCall call, Iface client) {
        try {
            return Optional.ofNullable(call.on(client));
        } catch (TException e) {
            return new Thrown(e.getClass().getSimpleName(), String.valueOf(e.getMessage()));
        }
    }

    @Test
    void aCheckTakesNoPermitAndUnlocksNoDatabase() throws Exception {
        proxy.server("waggledance.extensions.ratelimit: {enabled: true, capacity: 2, tokensPerMinute: 1}");
        FakeMetastore a = proxy.primary(
                "a", FakeMetastore.builder(), "access-control-type: READ_AND_WRITE_AND_CREATE_ON_DATABASE_WHITELIST");
        Database scratch = new Database();
        scratch.setName("scratch");
        PluginContext context = start();

        for (int i = 0; i < 5; i++) {
            context.check(ALICE, new create_database_args(scratch));
        }
        a.direct().create_database(scratch);

        assertThatThrownBy(() -> context.client(ALICE).drop_database("scratch", true, true))
                .hasMessageContaining("writable-database-white-list");
        assertThat(context.client(ALICE).get_all_databases()).contains("scratch");
        assertThatThrownBy(() -> context.client(ALICE).get_all_databases()).hasMessageContaining("Too many requests");
        assertThatThrownBy(() -> context.check(ALICE, new get_all_databases_args()))
                .hasMessageContaining("Too many requests");
    }

    @Test
    void aCheckOfAReadAsksAboutEveryMetastoreThatItWouldReach() throws Exception {
        proxy.server(PREFIXED);
        proxy.primary("a", FakeMetastore.builder().database("sales", db -> db.table("t")));
        proxy.federated("b", FakeMetastore.builder().database("sales", db -> db.table("t")));
        PluginContext context = start(Plugins.at(Stage.GUARD, "guard", (call, chain) -> {
            if (!call.metastore().orElseThrow().isPrimary()) {
                throw new CallRefusedException("only the primary");
            }
            return chain.proceed(call);
        }));

        context.check(ALICE, new get_valid_write_ids_args(new GetValidWriteIdsRequest(List.of("sales.t"))));
        assertThatThrownBy(() -> context.check(
                        ALICE,
                        new get_valid_write_ids_args(new GetValidWriteIdsRequest(List.of("sales.t", "b_sales.t")))))
                .hasMessageContaining("only the primary");
        assertThatThrownBy(() -> context.check(ALICE, new get_all_databases_args()))
                .hasMessageContaining("only the primary");
    }

    @Test
    void aCheckIncludesTheLocations() throws Exception {
        proxy.primary(
                "a",
                FakeMetastore.builder()
                        .database("sales", db -> db.table("t", t -> t.column("id", "int")))
                        .database("hr", db -> db.table("pay", t -> t.location("s3://lake/pay"))),
                WHITELIST,
                "writable-database-white-list: [sales]");
        PluginContext context = start();
        Table table = context.client(ALICE)
                .get_table_req(new GetTableRequest("sales", "t"))
                .getTable();
        table.setTableName("copy");
        table.setTableType("MANAGED_TABLE");
        table.getParameters().remove("EXTERNAL");

        table.getSd().setLocation("s3://lake/free");
        context.check(ALICE, new create_table_args(table));

        table.getSd().setLocation("s3://lake/pay");
        assertThatThrownBy(() -> context.check(ALICE, new create_table_args(table)))
                .hasMessageContaining("overlaps");
        assertThat(context.client(ALICE).get_all_tables("sales")).containsExactly("t");
    }

    @Test
    void aCheckOfALockAsksAboutEveryPartAndTakesNone() throws Exception {
        proxy.server(PREFIXED, POLICY);
        FakeMetastore a = proxy.primary(
                "a",
                FakeMetastore.builder().database("sales", db -> db.table("t").table("salaries")));
        FakeMetastore b = proxy.federated(
                "b",
                FakeMetastore.builder().database("sales", db -> db.table("t")),
                WHITELIST,
                "writable-database-white-list: [sales]");
        PluginContext context = start();
        LockComponent written = component(LockType.EXCLUSIVE, "b_sales", "t");

        context.check(ALICE, lock(written, component(LockType.SHARED_READ, "sales", "t")));
        assertThatThrownBy(() ->
                        context.check(ALICE, lock(written, component(LockType.SHARED_READ, "sales", "salaries"))))
                .hasMessageContaining("salaries");

        // A real lock of Iceberg's would be answered as waiting, and refused only later.
        lock_args iceberg = lock(component(LockType.EXCLUSIVE, "b_frozen", "t"));
        iceberg.getRqst().setAgentInfo("Iceberg-1");
        assertThatThrownBy(() -> context.check(ALICE, iceberg)).hasMessageContaining("access-control");
        assertThatCalls(a).hasNoCall("lock");
        assertThatCalls(b).hasNoCall("lock");
    }

    private static LockComponent component(LockType type, String database, String table) {
        LockComponent component = new LockComponent(type, LockLevel.TABLE, database);
        component.setTablename(table);
        component.setOperationType(type == LockType.SHARED_READ ? DataOperationType.SELECT : DataOperationType.NO_TXN);
        return component;
    }

    private static lock_args lock(LockComponent... components) {
        return new lock_args(new LockRequest(List.of(components), "alice", "localhost"));
    }
}
