package dev.wdproxy.plugin.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.Caller;
import dev.wdproxy.spi.Interceptor;
import dev.wdproxy.spi.MetastoreUnavailableException;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.testkit.Threads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.GetTableResult;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.thrift.TException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RacesTest extends CacheFixture {
    private static final String GET = "get_table_req";

    private Iface embedded() {
        return proxy.start().client(Caller.INTERNAL);
    }

    /** Starts a read of sales.t, and returns once it is at the metastore, where a script holds it. */
    private Future<String> heldRead() throws Exception {
        long before = received(GET);
        Iface client = embedded();
        Future<String> read = Threads.start(() -> value(client));
        Threads.await(() -> received(GET) > before);
        return read;
    }

    /** Starts the same read, and returns once it waits for the first. */
    private Future<String> waitingRead() throws Exception {
        Iface client = embedded();
        FutureTask<String> read = new FutureTask<>(() -> value(client));
        Thread thread = new Thread(read);
        thread.setDaemon(true);
        thread.start();
        Threads.await(() -> Arrays.stream(thread.getStackTrace())
                .anyMatch(frame -> frame.getClassName().equals(Answers.class.getName())
                        && frame.getMethodName().equals("await")));
        return read;
    }

    /** The next read sees the table as it is now, however late it is answered. */
    private void freezeOneReadAsOfNow() throws TException {
        GetTableResult now = fake.direct().get_table_req(new GetTableRequest("sales", "t"));
        fake.on(GET).times(1).freeze().answer(arguments -> now);
    }

    @Test
    void identicalReadsShareOneCall() throws Exception {
        fake.on(GET).freeze();
        List<Future<String>> reads = List.of(heldRead(), waitingRead(), waitingRead());

        fake.clearFaults();

        for (Future<String> read : reads) {
            assertThat(read.get()).isEqualTo("0");
        }
        assertThat(received(GET)).isEqualTo(1);
        assertThat(counted("shared")).isEqualTo(2);
    }

    @Test
    void aReadThatAWriteOvertakesIsNeitherJoinedNorKept() throws Exception {
        freezeOneReadAsOfNow();
        Future<String> early = heldRead();

        set(embedded(), "v", "1");
        assertThat(value(proxy.client())).isEqualTo("1");
        fake.clearFaults();

        assertThat(early.get()).isEqualTo("0");
        assertThat(value(embedded())).isEqualTo("1");
        assertThat(received(GET)).isEqualTo(2);
    }

    @Test
    void aReplyThatArrivesAfterTheWriteServesNobodyElse() throws Exception {
        freezeOneReadAsOfNow();
        Future<String> early = heldRead();
        set(embedded(), "v", "1");
        fake.clearFaults();
        assertThat(early.get()).isEqualTo("0");

        assertThat(value(embedded())).isEqualTo("1");
    }

    @Test
    void nothingIsKeptOrServedWhileAWriteRuns() throws Exception {
        Iface reader = embedded();
        value(reader);
        fake.on("alter_table").freeze();
        Future<?> write = Threads.start(() -> {
            set(embedded(), "v", "2");
            return true;
        });
        Threads.await(() -> received("alter_table") == 1);

        set(fake.direct(), "v", "1");
        assertThat(value(reader)).isEqualTo("1");
        fake.clearFaults();
        write.get();

        assertThat(value(reader)).isEqualTo("2");
    }

    @Test
    void aReadOfAnIcebergTableTakesNoReplyFromBeforeItBegan() throws Exception {
        set(fake.direct(), "metadata_location", "s3://b/v1.json");
        freezeOneReadAsOfNow();
        Future<String> early = heldRead();
        set(fake.direct(), "v", "1");
        Future<String> late = waitingRead();

        fake.clearFaults();

        assertThat(early.get()).isEqualTo("0");
        assertThat(late.get()).isEqualTo("1");
    }

    @Test
    void aSlowReplyIsAsOldAsItsQuestion() throws Exception {
        freezeOneReadAsOfNow();
        Future<String> early = heldRead();
        set(fake.direct(), "v", "1");
        pass(MAX_AGE.minusSeconds(1));
        fake.clearFaults();
        assertThat(early.get()).isEqualTo("0");

        pass(Duration.ofSeconds(1));

        assertThat(value(embedded())).isEqualTo("1");
    }

    @Test
    void aReadThatHangsHoldsUpOthersOnlyUntilMaxAge() throws Exception {
        fake.on(GET).times(1).freeze();
        Future<String> stuck = heldRead();
        pass(MAX_AGE.minusMillis(50));

        assertThat(value(proxy.client())).isEqualTo("0");
        assertThat(stuck).isNotDone();
    }

    @Test
    void theFirstReadsExceptionIsItsOwn() throws Exception {
        fake.on(GET).times(1).freeze().fail(new MetaException("a hiccup"));
        Future<String> first = heldRead();
        Future<String> second = waitingRead();

        fake.clearFaults();

        assertThatThrownBy(first::get).hasMessageContaining("a hiccup");
        assertThat(second.get()).isEqualTo("0");
    }

    @ParameterizedTest
    @ValueSource(strings = {"did not answer", "refused here", "plugin 'test-CONNECT' failed"})
    void soAreItsDeadlineRefusalAndBreakdown(String end) throws Exception {
        AtomicBoolean isFirst = new AtomicBoolean(true);
        AtomicBoolean mayEnd = new AtomicBoolean();
        install(at(Stage.CONNECT, (call, chain) -> {
            if (!isFirst.getAndSet(false)) {
                return chain.proceed(call);
            }
            while (!mayEnd.get()) {
                Threads.pause();
            }
            throw switch (end) {
                case "did not answer" ->
                    new MetastoreUnavailableException(call.metastore().orElseThrow(), end, null);
                case "refused here" -> new CallRefusedException(end);
                default -> throw new IllegalStateException("on purpose");
            };
        }));
        Iface client = embedded();
        Future<String> first = Threads.start(() -> value(client));
        Threads.await(() -> !isFirst.get());
        Future<String> second = waitingRead();

        mayEnd.set(true);

        assertThatThrownBy(first::get).hasMessageContaining(end);
        assertThat(second.get()).isEqualTo("0");
    }

    @Test
    void aReadWithATimeoutSpendsNoneOfItOnAnother() throws Exception {
        install(at(Stage.GUARD, (call, chain) -> chain.proceed(call.withTimeout(Duration.ofMinutes(5)))));
        fake.on(GET).times(1).freeze();
        Future<String> stuck = heldRead();

        assertThat(value(proxy.client())).isEqualTo("0");
        assertThat(stuck).isNotDone();
    }

    /** Each table has one writer that counts upwards, so that a reader knows the least that it may see. */
    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void noReadIsOlderThanAWriteAcknowledgedBeforeIt(long seed) throws Exception {
        install(at(Stage.CONNECT, dawdling(new Random(seed))));
        Map<String, AtomicInteger> acknowledged = Map.of("t", new AtomicInteger(), "u", new AtomicInteger());
        List<Future<?>> writers = new ArrayList<>();
        for (String name : List.of("t", "u")) {
            Random random = new Random(seed * 100 + writers.size());
            writers.add(Threads.start(() -> write(name, acknowledged.get(name), random)));
        }
        List<Future<?>> readers = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            Random random = new Random(seed * 1000 + i);
            Iface client = proxy.client(i % 2 == 0 ? "alice" : "bob");
            readers.add(Threads.start(() -> {
                for (int after = 0; after < 20; after += writers.stream().allMatch(Future::isDone) ? 1 : 0) {
                    String name = random.nextBoolean() ? "t" : "u";
                    int least = acknowledged.get(name).get();
                    int seen = random.nextBoolean()
                            ? Integer.parseInt(
                                    table(client, "sales", name).getParameters().get("v"))
                            : client.get_partition_names("sales", name, (short) -1)
                                            .size()
                                    - 1;
                    assertThat(seen).as("seed %d, table %s", seed, name).isGreaterThanOrEqualTo(least);
                }
                return true;
            }));
        }

        for (Future<?> task : Stream.concat(writers.stream(), readers.stream()).toList()) {
            task.get();
        }
        assertThat(counted("hit")).isPositive();
    }

    private boolean write(String name, AtomicInteger acknowledged, Random random) throws TException {
        Iface client = embedded();
        for (int count = 1; count <= 30; count++) {
            Table table = table(fake.direct(), "sales", name);
            table.putToParameters("v", "" + count);
            if (random.nextBoolean()) {
                client.alter_table("sales", name, table);
                client.append_partition("sales", name, List.of("p" + count));
            } else {
                client.append_partition("sales", name, List.of("p" + count));
                client.alter_table("sales", name, table);
            }
            acknowledged.set(count);
            if (random.nextInt(15) == 0) {
                proxy.reload();
            } else if (random.nextBoolean()) {
                Threads.pause();
            }
        }
        return true;
    }

    /** Holds some replies back, so that writes overtake them. */
    private static Interceptor dawdling(Random random) {
        return (call, chain) -> {
            Reply reply = chain.proceed(call);
            if (!call.writes() && random.nextInt(3) == 0) {
                Threads.pause();
            }
            return reply;
        };
    }
}
