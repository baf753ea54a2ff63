package dev.wdproxy.testkit;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.NullMarked;

/**
 * For tests in which something happens on another thread. They wait for a condition, never for a time. Any thread may
 * call them.
 */
@NullMarked
public final class Threads {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private Threads() {}

    /** Runs a task on a thread of its own. */
    public static <T> Future<T> start(Callable<T> task) {
        FutureTask<T> future = new FutureTask<>(task);
        Thread thread = new Thread(future, "test-task");
        thread.setDaemon(true);
        thread.start();
        return future;
    }

    /** Returns once a condition holds, and fails the test if it has not within a minute. */
    public static void await(Callable<Boolean> condition) throws Exception {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!condition.call()) {
            if (System.nanoTime() - deadline > 0) {
                throw new AssertionError("the condition did not hold within " + PATIENCE.toSeconds() + " s");
            }
            pause();
        }
    }

    /** Lets other threads get ahead. */
    public static void pause() {
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(20));
    }
}
