package dev.wdproxy.runtime.message;

import dev.wdproxy.spi.Leg;
import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.Outcome;
import dev.wdproxy.spi.operation.Operation;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Records a leg as soon as it starts, so that observers also see a leg that outlives the client's call. */
public final class RecordedLeg {
    private final Metastore metastore;
    private final Operation operation;
    private final long start = System.nanoTime();
    private volatile @Nullable Leg ended;

    public RecordedLeg(Metastore metastore, Operation operation) {
        this.metastore = metastore;
        this.operation = operation;
    }

    public void end(Outcome outcome) {
        ended = untilNow(outcome);
    }

    Leg leg() {
        Leg leg = ended;
        return leg != null ? leg : untilNow(Outcome.FAILED);
    }

    private Leg untilNow(Outcome outcome) {
        return new Leg(metastore, operation, outcome, Duration.ofNanos(System.nanoTime() - start));
    }
}
