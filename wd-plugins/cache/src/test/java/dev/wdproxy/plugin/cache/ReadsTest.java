package dev.wdproxy.plugin.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.spi.operation.Action;
import dev.wdproxy.testkit.Threads;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_table_req_args;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ReadsTest extends CacheFixture {
    @Test
    void theGaugeFollowsWhatIsCached() throws Exception {
        Iface client = proxy.client("alice");
        table(client, "sales", "t");
        client.get_partitions("sales", "t", (short) -1);
        assertThat(gauge("cache_size_bytes")).isBetween(200.0, 20_000.0);

        pass(Duration.ofDays(1));

        assertThat(gauge("cache_size_bytes")).isZero();
    }

    @Test
    void aHitMakesNoCallAtAll() throws Exception {
        Iface client = proxy.client("alice");
        Table table = table(client, "sales", "t");
        List<Partition> partitions = client.get_partitions("sales", "t", (short) -1);
        fake.stop();

        Iface again = proxy.client("alice");
        assertThat(table(again, "SALES", " T ")).isEqualTo(table);
        assertThat(again.get_partitions("sales", "t", (short) -1)).hasSize(1).isEqualTo(partitions);
        assertThat(counter().series()).isEqualTo(Map.of(List.of("a", "miss"), 2L, List.of("a", "hit"), 2L));
        assertThat(Files.readString(Path.of("../../docs/plugins/metrics.md")))
                .contains("| `wd_" + counter().name() + "_total` | "
                        + String.join(", ", counter().labels()) + " |");
    }

    /** A metastore's own default need not be {@code hive}, so to leave that name out could show a namesake. */
    @ParameterizedTest
    @CsvSource({"sales,", "@hive#sales, hive"})
    void aTablesKindIsLookedUpInTheCatalogOfTheRead(String database, String catalog) throws Exception {
        proxy.client().get_partitions(database, "t", (short) -1);

        assertThat(fake.receivedCalls()
                        .get(0)
                        .arguments(get_table_req_args.class)
                        .getReq()
                        .getCatName())
                .isEqualTo(catalog);
    }

    @Test
    void itIsOnOnlyWhereAnEntrySaysSoAndKeepsMetastoresApart() throws Exception {
        FakeMetastore on = proxy.federated("b", contents(), "database-prefix: b_", "cache: {}");
        FakeMetastore off = proxy.federated("c", contents(), "database-prefix: c_");
        Iface client = proxy.server("database-resolution: PREFIXED").client();

        for (String database : List.of("sales", "b_sales", "c_sales", "sales", "b_sales", "c_sales")) {
            assertThat(table(client, database, "t").getDbName()).isEqualTo(database);
        }

        assertThat(List.of(fake, on, off))
                .map(each -> each.receivedCalls().size())
                .containsExactly(1, 1, 2);
    }

    @Test
    void usersGroupsAndSettingsEachHaveTheirOwnAnswers() throws Exception {
        Iface tuned = proxy.client("alice");
        tuned.setMetaConf("hive.metastore.try.direct.sql", "false");
        List<Iface> clients =
                List.of(proxy.client(), proxy.client("alice"), proxy.client("bob"), proxy.client("bob", "ops"), tuned);

        for (int round = 0; round < 2; round++) {
            for (Iface client : clients) {
                value(client);
            }
        }

        assertThat(received("get_table_req")).isEqualTo(clients.size());
    }

    @Test
    void aChangeMadeElsewhereShowsAtMaxAgeHoweverOftenItIsRead() throws Exception {
        Iface client = proxy.client();
        value(client);
        partitions(client);
        set(fake.direct(), "v", "1");
        addPartition(fake.direct(), "two");

        pass(MAX_AGE.minusNanos(1));
        assertThat(value(client)).isEqualTo("0");
        assertThat(partitions(client)).hasSize(1);

        pass(Duration.ofNanos(1));
        assertThat(value(client)).isEqualTo("1");
        assertThat(partitions(client)).hasSize(2);
    }

    @Test
    void itHoldsNoMoreThanMaxSizeAndNoLargeReply() throws Exception {
        proxy.primary("a", fake.uri(), "cache: {max-size: 100KB}");
        fake.on("get_tables")
                .answer(
                        ThriftHiveMetastore.get_tables_args.class,
                        call -> List.of("x".repeat(call.getPattern().equals("large") ? 13_000 : 10_000)));
        Iface client = proxy.client();
        client.get_tables("sales", "large");
        client.get_tables("sales", "large");
        assertThat(received("get_tables")).isEqualTo(2);

        for (int i = 0; i < 40; i++) {
            client.get_tables("sales", "p" + i);
        }
        fake.on("get_tables").fail(new MetaException("not cached"));
        for (int i = 0; i < 40; i++) {
            String pattern = "p" + i;
            Throwable unused = catchThrowable(() -> client.get_tables("sales", pattern));
        }

        assertThat(counted("hit")).isBetween(5L, 10L);
    }

    @Test
    void theMemoryBudgetBoundsItBelowItsMaxSize() throws Exception {
        proxy.server("memory: {budget: 2MB}");
        fake.on("get_tables").answer(call -> List.of("x".repeat(20_000)));
        Iface client = proxy.client();
        for (int i = 0; i < 60; i++) {
            client.get_tables("sales", "p" + i);
        }
        fake.on("get_tables").fail(new MetaException("not cached"));
        for (int i = 0; i < 60; i++) {
            String pattern = "p" + i;
            Throwable unused = catchThrowable(() -> client.get_tables("sales", pattern));
        }

        // One plugin gets three quarters of a quarter of it.
        assertThat(counted("hit")).isBetween(10L, 19L);
        assertThat(proxy.log())
                .filteredOn(line -> line.contains("below cache.max-size"))
                .hasSize(1);
    }

    @Test
    void noExceptionIsKept() throws Exception {
        Iface client = proxy.client();
        assertThatThrownBy(() -> table(client, "sales", "new")).isInstanceOf(NoSuchObjectException.class);

        Table created = table(fake.direct(), "sales", "t");
        created.setTableName("new");
        fake.direct().create_table(created);

        assertThat(table(client, "sales", "new").getTableName()).isEqualTo("new");
    }

    @Test
    void aListingThatLeftAMetastoreOutIsWholeOnceItIsBack() throws Exception {
        FakeMetastore other = proxy.federated("b", contents(), "database-prefix: b_", "latency: 50000", CACHED);
        Iface client = proxy.server("database-resolution: PREFIXED").client();
        other.onEveryCall().dropBefore();
        assertThat(client.get_all_databases()).contains("sales").doesNotContain("b_sales");

        other.clearFaults();

        Threads.await(() -> client.get_all_databases().contains("b_sales"));
        assertThat(received("get_all_databases")).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({"metadata_location, s3://b/v1.json", "transactional, true", "TRANSACTIONAL, TRUE"})
    void aTableConvertedThroughWdIsNeverCachedAgain(String key, String value) throws Exception {
        Iface client = proxy.client();
        value(client);
        partitions(client);

        set(client, key, value);

        for (int i = 1; i <= 3; i++) {
            set(fake.direct(), "v", "" + i);
            addPartition(fake.direct(), "p" + i);
            assertThat(partitions(client)).hasSize(1 + i);
            assertThat(value(client)).isEqualTo("" + i);
        }
        // Two before the conversion, one to learn of it, and the client's own three.
        assertThat(received("get_table_req")).isEqualTo(6);
    }

    @Test
    void aConversionElsewhereThatOneUserSeesEndsEveryonesAnswers() throws Exception {
        Iface alice = proxy.client("alice");
        value(alice);
        partitions(alice);
        set(fake.direct(), "metadata_location", "s3://b/v1.json");
        set(fake.direct(), "v", "1");
        addPartition(fake.direct(), "two");

        value(proxy.client("bob"));

        assertThat(value(alice)).isEqualTo("1");
        assertThat(partitions(alice)).hasSize(2);
    }

    @Test
    void partsOfATableConvertedElsewhereAreCachedNoLongerThanTheTable() throws Exception {
        Iface client = proxy.client();
        partitions(client);
        set(fake.direct(), "transactional", "true");
        pass(MAX_AGE.minusSeconds(1));
        assertThat(client.get_partitions("sales", "t", (short) -1)).hasSize(1);
        addPartition(fake.direct(), "two");

        pass(Duration.ofSeconds(1));

        assertThat(client.get_partitions("sales", "t", (short) -1)).hasSize(2);
    }

    @Test
    void aUserWhoMayNotSeeTheTableStillGetsItsPartitionsUncached() throws Exception {
        fake.on("get_table_req").fail(new MetaException("forbidden"));
        Iface client = proxy.client();
        assertThat(partitions(client)).hasSize(1);
        addPartition(fake.direct(), "two");

        assertThat(partitions(client)).hasSize(2);
    }

    @Test
    void authoritativeReadsAndThoseMadeForAWriteGoToTheMetastore() throws Exception {
        List<String> seen = new CopyOnWriteArrayList<>();
        install(at(Stage.GUARD, (call, chain) -> {
            if (call.operation().action() == Action.GET_DATABASE) {
                seen.add(value(chain.client(call)));
                seen.add(value(chain.client(call.authoritative())));
            } else if (call.writes()) {
                seen.add(value(chain.client(call)));
            }
            return chain.proceed(call);
        }));
        Iface client = proxy.client();
        value(client);
        set(fake.direct(), "v", "1");

        client.get_database("sales");
        client.append_partition("hr", "u", List.of("two"));

        assertThat(seen).containsExactly("0", "1", "1");
    }

    @ParameterizedTest
    @EnumSource(names = {"GUARD", "SHAPE"})
    void guardsAndFiltersActOnEveryHitAndTheirWorkIsNotKept(Stage stage) throws Exception {
        AtomicInteger calls = new AtomicInteger();
        Plugin numbering = at(stage, (call, chain) -> {
            int number = calls.incrementAndGet();
            if (number == 2) {
                throw new CallRefusedException("not now");
            }
            return chain.proceed(call)
                    .edit(Table.class, table -> table.getParameters().merge("v", "-" + number, String::concat));
        });
        install(numbering);
        Iface client = proxy.client();

        assertThat(value(client)).isEqualTo("0-1");
        assertThatThrownBy(() -> value(client)).hasMessageContaining("not now");
        assertThat(value(client)).isEqualTo("0-3");
        assertThat(received("get_table_req")).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({
        "max-size: 0, max-size must be above 0",
        "max-age: 0s, max-age must be above 0",
        "max-size: lots, expected a size"
    })
    void aBadBoundStopsTheStart(String key, String reason) {
        proxy.primary("a", fake.uri(), "cache: {" + key + "}");

        assertThatThrownBy(proxy::start).hasMessageContaining(reason);
    }

    @Test
    void theKeyNeedsThePlugin() {
        proxy.primary("a", fake.uri(), "cache: {}").server("disabled-plugins: [cache]");

        assertThatThrownBy(proxy::start).hasMessageContaining("unknown key 'cache'");
    }
}
