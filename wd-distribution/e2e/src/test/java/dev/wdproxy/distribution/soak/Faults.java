package dev.wdproxy.distribution.soak;

import dev.wdproxy.testkit.fake.FakeMetastore;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Makes one metastore fail in each way in turn, in a seeded order and at seeded moments. */
final class Faults {
    private enum Fault {
        RESTART,
        FREEZE,
        DROP_CALLS,
        DROP_WRITE_REPLY
    }

    private final Backend backend;
    private final Random random;
    private final Ledger ledger;
    private final List<Fault> due = new ArrayList<>();

    Faults(Backend backend, long seed, Ledger ledger) {
        this.backend = backend;
        this.random = new Random(seed);
        this.ledger = ledger;
    }

    void next() throws InterruptedException {
        if (due.isEmpty()) {
            due.addAll(List.of(Fault.values()));
        }
        Fault fault = due.remove(random.nextInt(due.size()));
        FakeMetastore fake = backend.fake;
        Thread.sleep(random.nextInt(1000));
        switch (fault) {
            case RESTART -> {
                fake.stop();
                Thread.sleep(100 + random.nextInt(500));
                backend.auditCalls();
                fake.restart();
            }
            case FREEZE -> {
                // Half of these outlast wd's timeout.
                fake.onEveryCall().freeze();
                Thread.sleep(random.nextInt(2000));
                fake.clearFaults();
            }
            case DROP_CALLS -> fake.onEveryCall().times(1 + random.nextInt(5)).dropBefore();
            case DROP_WRITE_REPLY -> fake.on("add_partition").times(1).dropAfter();
        }
        ledger.count("fault " + fault);
    }
}
