package dev.wdproxy.runtime.task;

import dev.wdproxy.runtime.memory.OutOfMemory;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Repeats a task, with a pause after each run. It runs on a worker, not on the timer's thread, so it may block. */
public final class RepeatingTask implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RepeatingTask.class);

    private final String owner;
    private final Task task;
    private final ScheduledExecutorService timer;
    private final Executor workers;
    private @Nullable Future<?> next;
    private boolean closed;

    RepeatingTask(String owner, Task task, ScheduledExecutorService timer, Executor workers) {
        this.owner = owner;
        this.task = task;
        this.timer = timer;
        this.workers = workers;
    }

    public synchronized RepeatingTask start(Duration delay, Duration pause) {
        if (!closed && !timer.isShutdown()) {
            next = timer.schedule(() -> handOver(pause), delay.toNanos(), TimeUnit.NANOSECONDS);
        }
        return this;
    }

    private void handOver(Duration pause) {
        try {
            workers.execute(() -> run(pause));
        } catch (RejectedExecutionException noThread) {
            start(pause, pause);
        }
    }

    private void run(Duration pause) {
        try {
            task.run();
        } catch (Exception | Error e) {
            OutOfMemory.rethrowFrom(e);
            LOG.warn("A repeated task of {} failed", owner, e);
        }
        start(pause, pause);
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (next != null) {
            next.cancel(false);
        }
    }
}
