package dev.wdproxy.distribution.soak;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.wdproxy.distribution.harness.ThriftClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.thrift.TException;

/** The operator, who in turn hides each metastore's {@link Backend#DRAFTS}, has an accident, and shows them again. */
final class Edits {
    /** What clients may see. Each has its own number, so that a client can tell if one lasted for all of a call. */
    record Period(int number, Drafts drafts) {}

    enum Drafts {
        SHOWN,
        HIDDEN,
        EITHER
    }

    private static final Duration PATIENCE = Duration.ofSeconds(30);

    /** Longer than wd waits before it reads a file that has changed. */
    private static final Duration ACCIDENT = Duration.ofMillis(2500);

    /** The steady metastore's latency keeps a busy machine from counting as a fault. */
    private static final String FEDERATION = """
            primary-meta-store:
              name: main
              remote-meta-store-uris: %1$s
              access-control-type: READ_AND_WRITE_AND_CREATE
              mapped-databases: [default, sales, wide%4$s]
              mapped-tables: [{database: wide, mapped-tables: ['public_.*']}]
            federated-meta-stores:
              - name: legacy
                remote-meta-store-uris: %2$s
                access-control-type: READ_AND_WRITE_ON_DATABASE_WHITELIST
                writable-database-white-list: [sales]
                mapped-databases: [default, sales, wide%4$s]
                mapped-tables: [{database: wide, mapped-tables: ['public_.*']}]
              - name: steady
                remote-meta-store-uris: %3$s
                access-control-type: READ_AND_WRITE_ON_DATABASE_WHITELIST
                writable-database-white-list: [sales]
                latency: 30000
                connection-pool.max-connections: %5$s
                mapped-tables: [{database: wide, mapped-tables: ['public_.*']}]
            """;

    private static final String RESTRICTION = "    mapped-databases: [default, sales, wide]\n";

    private final List<Backend> backends;
    private final Random random;
    private final Ledger ledger;
    private volatile Period period = new Period(0, Drafts.SHOWN);
    private int edits;

    /** The metastores are main, legacy and steady. */
    Edits(List<Backend> backends, long seed, Ledger ledger) {
        this.backends = backends;
        this.random = new Random(seed);
        this.ledger = ledger;
    }

    String firstFile() {
        return file(", " + Backend.DRAFTS);
    }

    Period period() {
        return period;
    }

    /** What a call may show that began in that period, and has just ended. */
    Drafts since(Period start) {
        return start.equals(period) ? start.drafts() : Drafts.EITHER;
    }

    void next(Path federation, int port) throws IOException, TException, InterruptedException {
        switch (edits++ % 3) {
            // An edit that takes rights away needs no mark at its end.
            case 0 -> apply(federation, file("") + RESTRICTION, Drafts.HIDDEN, port);
            case 1 -> {
                // The file has lost its last line, and is still valid. Clients go on checking that nothing shows.
                save(federation, file(""));
                Thread.sleep(ACCIDENT.toMillis());
                ledger.count("edit that cut the file");
            }
            default -> apply(federation, firstFile() + "...\n", Drafts.SHOWN, port);
        }
    }

    private void apply(Path federation, String text, Drafts drafts, int port)
            throws IOException, TException, InterruptedException {
        period = new Period(period.number() + 1, Drafts.EITHER);
        save(federation, text);
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        try (ThriftClient client = ThriftClient.connect(port)) {
            while (drafts(client) != drafts) {
                if (System.nanoTime() - deadline > 0) {
                    ledger.violation("the edit that has drafts " + drafts + " did not apply");
                    return;
                }
                Thread.sleep(50);
            }
        }
        period = new Period(period.number() + 1, drafts);
        ledger.count("edit that has drafts " + drafts);
        Thread.sleep(random.nextInt(500));
    }

    private Drafts drafts(ThriftClient client) throws TException {
        try {
            client.get_database(backends.get(2).prefix + Backend.DRAFTS);
            return Drafts.SHOWN;
        } catch (NoSuchObjectException e) {
            return Drafts.HIDDEN;
        }
    }

    /** In place or by a rename, as editors do. */
    private void save(Path file, String text) throws IOException {
        if (random.nextBoolean()) {
            Files.writeString(file, text);
        } else {
            Files.move(Files.writeString(file.resolveSibling("edited"), text), file, ATOMIC_MOVE);
        }
    }

    private String file(String moreDatabases) {
        return FEDERATION.formatted(
                backends.get(0).fake.uri(),
                backends.get(1).fake.uri(),
                backends.get(2).fake.uri(),
                moreDatabases,
                GreedyUser.POOL);
    }
}
