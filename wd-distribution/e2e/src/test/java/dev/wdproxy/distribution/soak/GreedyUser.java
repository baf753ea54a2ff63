package dev.wdproxy.distribution.soak;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.wdproxy.distribution.harness.ThriftClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.thrift.TException;

/** Sends the steady metastore more calls than its pool holds. They stall there until another user has been served. */
final class GreedyUser {
    static final int POOL = 16;

    private static final int CALLS = 24;
    private static final List<String> ANSWER = List.of("slow");

    private final Backend steady;
    private final Clients others;
    private final Random random;
    private final Ledger ledger;
    private final AtomicInteger stalled = new AtomicInteger();
    private volatile CountDownLatch release = new CountDownLatch(0);

    GreedyUser(Backend steady, Clients others, long seed, Ledger ledger) {
        this.steady = steady;
        this.others = others;
        this.random = new Random(seed);
        this.ledger = ledger;
        steady.fake.on("get_partition_names").answer(arguments -> stall());
    }

    private List<String> stall() {
        if (stalled.incrementAndGet() >= POOL) {
            ledger.violation("the greedy user held all of a pool's " + POOL + " connections");
        }
        Uninterruptibles.awaitUninterruptibly(release);
        stalled.decrementAndGet();
        return ANSWER;
    }

    void flood() throws TException, InterruptedException {
        release = new CountDownLatch(1);
        List<ThriftClient> clients = new ArrayList<>();
        try {
            for (int i = 0; i < CALLS; i++) {
                clients.add(others.connect("greedy"));
                clients.get(i).send_get_partition_names(steady.database(), "large", (short) -1);
            }
            // It hangs up on some, whether they run or wait.
            for (int i = random.nextInt(CALLS / 2); i > 0; i--) {
                clients.remove(random.nextInt(clients.size())).close();
            }
            Thread.sleep(200 + random.nextInt(800));
            others.visitSteady(random);
            release.countDown();
            for (ThriftClient client : clients) {
                ledger.expect("the greedy user's answer", client.recv_get_partition_names(), ANSWER);
            }
            ledger.count("flood");
        } finally {
            release.countDown();
            clients.forEach(ThriftClient::close);
        }
        Thread.sleep(random.nextInt(500));
    }
}
