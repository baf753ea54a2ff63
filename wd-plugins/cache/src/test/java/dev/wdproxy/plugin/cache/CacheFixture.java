package dev.wdproxy.plugin.cache;

import dev.wdproxy.spi.Interceptor;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.spi.metrics.RuntimeStatus;
import dev.wdproxy.testkit.ProxyExtension;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.thrift.TException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A cached primary with two databases of two partitioned tables, and a clock that only the test moves. */
abstract class CacheFixture {
    static final Duration MAX_AGE = Duration.ofMinutes(5);
    static final String CACHED = "cache: {max-age: 5m}";
    static final String WRITABLE = "access-control-type: READ_AND_WRITE_AND_CREATE";

    @RegisterExtension
    final ProxyExtension proxy = new ProxyExtension();

    final FakeMetastore fake = proxy.primary("a", contents(), WRITABLE, CACHED);

    private final AtomicLong nanos = new AtomicLong();
    private final AtomicReference<RuntimeStatus> status = new AtomicReference<>();

    @BeforeEach
    void installPlugins() {
        install();
    }

    static FakeMetastore.Builder contents() {
        FakeMetastore.Builder contents = FakeMetastore.builder();
        for (String database : List.of("sales", "hr")) {
            for (String name : List.of("t", "u")) {
                contents.database(
                        database,
                        db -> db.table(
                                name,
                                table -> table.parameter("v", "0")
                                        .partitionKey("p", "string")
                                        .partition("one")));
            }
        }
        return contents;
    }

    final void install(Plugin... others) {
        List<Plugin> plugins = new ArrayList<>(List.of(others));
        plugins.add(new CachePlugin(nanos::get));
        plugins.add(plugin("status", Set.of(), context -> status.set(context.status())));
        ServiceLoader.load(Plugin.class).stream()
                .filter(provider -> provider.type() != CachePlugin.class)
                .forEach(provider -> plugins.add(provider.get()));
        proxy.plugins(plugins.toArray(Plugin[]::new));
    }

    static Plugin at(Stage stage, Interceptor interceptor) {
        return plugin("test-" + stage, Set.of("cache"), context -> context.intercept(stage, interceptor));
    }

    private static Plugin plugin(String name, Set<String> before, Consumer<PluginContext> configure) {
        return new Plugin() {
            @Override
            public void configure(PluginContext context) {
                configure.accept(context);
            }

            @Override
            public String name() {
                return name;
            }

            @Override
            public Set<String> runsBefore() {
                return before;
            }
        };
    }

    final void pass(Duration time) {
        nanos.addAndGet(time.toNanos());
    }

    final RuntimeStatus.Count counter() {
        return status.get().counters().stream()
                .filter(count -> count.name().equals("cache_reads"))
                .findFirst()
                .orElseThrow();
    }

    final double gauge(String name) {
        return status.get().gauges().stream()
                .filter(gauge -> gauge.name().equals(name))
                .findFirst()
                .orElseThrow()
                .series()
                .get(List.of("a"));
    }

    final long counted(String result) {
        return counter().series().getOrDefault(List.of("a", result), 0L);
    }

    final long received(String method) {
        return fake.receivedCalls().stream()
                .filter(call -> call.method().equals(method))
                .count();
    }

    static Table table(Iface client, String database, String name) throws TException {
        GetTableRequest request = new GetTableRequest(database, name);
        // As a client before Hive 4 sends it, like these tests' other calls: each generation has answers of its own.
        request.unsetEngine();
        return client.get_table_req(request).getTable();
    }

    /** The parameter {@code v} of sales.t. */
    static String value(Iface client) throws TException {
        return table(client, "sales", "t").getParameters().get("v");
    }

    static List<String> partitions(Iface client) throws TException {
        return client.get_partition_names("sales", "t", (short) -1);
    }

    /** Sets a parameter of sales.t. */
    final void set(Iface client, String key, String value) throws TException {
        Table table = table(fake.direct(), "sales", "t");
        table.putToParameters(key, value);
        client.alter_table("sales", "t", table);
    }

    static void addPartition(Iface client, String value) throws TException {
        client.append_partition("sales", "t", List.of(value));
    }
}
