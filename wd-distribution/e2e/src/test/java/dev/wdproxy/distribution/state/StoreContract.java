package dev.wdproxy.distribution.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.MoreCollectors;
import com.google.common.hash.Hashing;
import dev.wdproxy.distribution.harness.Parallel;
import dev.wdproxy.plugin.jdbc.JdbcState;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.state.StateStore;
import dev.wdproxy.spi.state.StateStoreException;
import dev.wdproxy.spi.state.UnconfirmedChangeException;
import dev.wdproxy.testkit.ProxyExtension;
import dev.wdproxy.testkit.Threads;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What a plugin may expect of a state store that replicas share, whichever database is behind it. */
@Timeout(60)
abstract class StoreContract {
    private static final AtomicInteger TESTS = new AtomicInteger();
    private static final String NO_POLLS = "poll-interval: 10m";

    private final String tables = "store" + TESTS.incrementAndGet();
    private final List<AutoCloseable> opened = new CopyOnWriteArrayList<>();

    abstract SqlServer server();

    @AfterEach
    void closeAll() throws Exception {
        for (AutoCloseable resource : opened) {
            resource.close();
        }
    }

    private StateStore replica(String keys) {
        return replica(server().port, keys);
    }

    /** Starts a wd, and returns the store that its plugin "keeper" gets. */
    private StateStore replica(int port, String keys) {
        AtomicReference<StateStore> store = new AtomicReference<>();
        ProxyExtension proxy = new ProxyExtension();
        opened.add(proxy);
        proxy.primary("a", FakeMetastore.builder());
        proxy.plugins(new JdbcState(), new Keeper(store))
                .server("jdbc-state: {url: '%s', user: wd, password: %s, table-prefix: %s, %s}"
                        .formatted(server().url(port), SqlServer.PASSWORD, tables, keys))
                .start();
        return store.get();
    }

    public record Keeper(AtomicReference<StateStore> store) implements Plugin {
        @Override
        public void configure(PluginContext context) {
            store.set(context.state());
        }
    }

    /** The step fails for certain, and tells the plugin nothing about the database. Returns what the log is told. */
    private static String loggedFailureOf(ThrowingCallable step) {
        try (ProxyExtension listener = new ProxyExtension()) {
            assertThatThrownBy(step)
                    .isExactlyInstanceOf(StateStoreException.class)
                    .hasMessageMatching("the state store (cannot be read|failed, so nothing has changed)");
            return listener.log().stream()
                    .filter(line -> line.startsWith("ERROR Plugin 'keeper' cannot"))
                    .collect(MoreCollectors.onlyElement());
        }
    }

    private Cable cable() throws IOException {
        Cable cable = new Cable(server().port);
        opened.add(cable);
        return cable;
    }

    @Test
    void replicasCreateTheTablesAtOnceAndLoseNoIncrement() throws Exception {
        Callable<StateStore> counting = () -> {
            StateStore store = replica("poll-interval: 10ms");
            int last = 0;
            for (int done = 0; done < 25; ) {
                String seen = store.get("n").orElse(null);
                int n = seen == null ? 0 : Integer.parseInt(seen);
                assertThat(n).as("a poll must not undo what was seen").isGreaterThanOrEqualTo(last);
                boolean won = store.compareAndSet("n", seen, Integer.toString(n + 1));
                // Whoever loses has caught up too.
                last = n + 1;
                done += won ? 1 : 0;
            }
            return store;
        };

        for (StateStore store : Parallel.run(Collections.nCopies(4, counting))) {
            Threads.await(() -> store.entries().equals(Map.of("n", "100")));
        }
    }

    @Test
    void keysAndValuesAreKeptExactly() throws Exception {
        StateStore one = replica(NO_POLLS);
        Map<String, String> all = new HashMap<>(Map.of("large", "é😀".repeat(700_000), "empty", ""));
        String lengthy = "k".repeat(100_000);
        for (String key : List.of("a", "A", "a ", "á", "", "\0", "😀", "😁", "'; --\\", lengthy + 1, lengthy + 2)) {
            all.put(key, key + "\0");
        }
        for (Map.Entry<String, String> entry : all.entrySet()) {
            assertThat(one.compareAndSet(entry.getKey(), null, entry.getValue()))
                    .isTrue();
        }

        assertThat(replica(NO_POLLS).entries().equals(all)).isTrue();
        assertThat(one.compareAndSet("a", "A\0", "b")).isFalse();
        assertThat(loggedFailureOf(() -> one.compareAndSet("\ud83d", null, "x")))
                .contains("surrogate");
    }

    @Test
    void oneReadCatchesUpWithEverythingAndFetchesOnlyWhatIsNew() throws Exception {
        StateStore writer = replica(NO_POLLS);
        for (String key : List.of("gone", "replaced", "large")) {
            writer.compareAndSet(key, null, key.equals("large") ? "x".repeat(100_000) : "old");
        }
        Cable cable = cable();
        StateStore reader = replica(cable.port(), NO_POLLS);
        writer.compareAndSet("gone", "old", null);
        writer.compareAndSet("replaced", "old", null);
        writer.compareAndSet("replaced", null, "new");
        writer.compareAndSet("added", null, "new");
        writer.compareAndSet("rehearsed", null, null);

        long loaded = cable.bytesCarried();
        reader.refresh();
        long caughtUp = cable.bytesCarried();
        reader.refresh();

        assertThat(reader.entries())
                .containsOnlyKeys("replaced", "added", "large")
                .containsEntry("replaced", "new");
        assertThat(caughtUp - loaded).isLessThan(5000);
        assertThat(cable.bytesCarried() - caughtUp).isLessThan(500);
    }

    @Test
    void aFrozenDatabaseFailsChangesInTimeAndIsUsedAgainAfterwards() throws Exception {
        Cable cable = cable();
        StateStore store = replica(cable.port(), "timeout: 1s, " + NO_POLLS);
        store.compareAndSet("k", null, "1");

        // More than the sockets' buffers take, so that it is a write that hangs.
        cable.silenceAt("INSERT", false);
        assertThat(loggedFailureOf(() -> store.compareAndSet("k", "1", "x".repeat(12_000_000))))
                .contains("no answer within 1000 ms");
        assertThat(loggedFailureOf(store::refresh)).contains("no answer within 1000 ms");
        assertThat(store.get("k")).contains("1");

        cable.mend();
        store.refresh();
        assertThat(store.get("k")).contains("1");
    }

    @Test
    void aCommitWithoutAnAnswerIsCalledUnconfirmed() throws Exception {
        Cable cable = cable();
        StateStore store = replica(cable.port(), "timeout: 1s, " + NO_POLLS);

        cable.silenceAt(Cable.COMMIT, true);
        assertThatThrownBy(() -> store.compareAndSet("k", null, "1"))
                .isInstanceOf(UnconfirmedChangeException.class)
                .hasMessage("the state store did not confirm the change, which may yet hold");

        cable.mend();
        store.refresh();
        assertThat(store.get("k")).contains("1");
    }

    @Test
    void aReplicaThatVanishesInAChangeDoesNotHoldUpTheOthers() throws Exception {
        Cable cable = cable();
        StateStore vanishing = replica(cable.port(), "timeout: 1s, poll-interval: 1s");
        StateStore other = replica(NO_POLLS);

        cable.silenceAt("INSERT", false);
        assertThatThrownBy(() -> vanishing.compareAndSet("k", null, "lost"))
                .isExactlyInstanceOf(StateStoreException.class);

        assertThat(other.compareAndSet("k", null, "kept")).isTrue();
    }

    @Test
    void aDatabaseThatGoesBackIsFollowedOnlyWhenTheOperatorSaysSo() throws Exception {
        StateStore store = replica(NO_POLLS);
        store.compareAndSet("k", null, "1");
        server().execute("DELETE FROM " + tables + "_entries", "UPDATE " + tables + "_head SET revision = 0");

        String refusal = loggedFailureOf(store::refresh);
        assertThat(refusal).contains("gone back from revision 1 to 0");
        assertThat(loggedFailureOf(() -> store.compareAndSet("k", "1", "2"))).contains("gone back");
        assertThat(store.get("k")).contains("1");

        server().execute(refusal.replaceFirst(".*run: ", ""));
        store.refresh();
        assertThat(store.entries()).isEmpty();
    }

    @Test
    void readsTheDocumentedFormatAndNoOther() throws Exception {
        StateStore store = replica(NO_POLLS);
        List<String> keys = new ArrayList<>();
        try (Connection connection = server().connect();
                PreparedStatement insert = connection.prepareStatement("INSERT INTO " + tables
                        + "_entries (id, stamp, namespace, entry_key, entry_value) VALUES (?, 7, ?, ?, ?)")) {
            connection.setAutoCommit(false);
            for (int i = 0; i < 1201; i++) {
                String key = "é" + i;
                keys.add(key);
                insert.setString(
                        1, Hashing.sha256().hashString("keeper\0" + key, UTF_8).toString());
                insert.setBytes(2, "keeper".getBytes(UTF_8));
                insert.setBytes(3, key.getBytes(UTF_8));
                insert.setBytes(4, "ü".getBytes(UTF_8));
                insert.addBatch();
            }
            insert.executeBatch();
            connection.commit();
        }
        server().execute("UPDATE " + tables + "_head SET revision = revision + 1");

        assertThat(store.compareAndSet(keys.remove(0), "ü", null)).isTrue();
        assertThat(replica(NO_POLLS).entries()).containsOnlyKeys(keys);

        server().execute("UPDATE " + tables + "_head SET format = 2");
        assertThat(loggedFailureOf(store::refresh)).contains("has format 2, and this wd reads 1");
        assertThatThrownBy(() -> replica(NO_POLLS)).hasMessageContaining("has format 2, and this wd reads 1");
    }
}
