package dev.wdproxy.runtime.lifecycle;

import jakarta.inject.Inject;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The answer to the readiness probe. Safe on any thread. */
public final class Readiness {
    private final List<Part> started = new CopyOnWriteArrayList<>();
    private volatile boolean stopping;

    @Inject
    Readiness() {}

    /** True while every started part is ready, until the server begins to stop. */
    public boolean isReady() {
        return !stopping && started.stream().allMatch(Part::isReady);
    }

    void add(Part part) {
        started.add(part);
    }

    void markStopping() {
        stopping = true;
    }
}
