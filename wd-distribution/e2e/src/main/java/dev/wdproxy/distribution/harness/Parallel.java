package dev.wdproxy.distribution.harness;

import com.google.common.base.Throwables;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Runs tasks side by side, each on a thread of its own. */
public final class Parallel {
    private Parallel() {}

    /** Waits for every task. Returns the results in order, or throws what the first failed task threw. */
    public static <T> List<T> run(List<Callable<T>> tasks) throws Exception {
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            List<T> results = new ArrayList<>();
            for (Future<T> task : threads.invokeAll(tasks)) {
                results.add(task.get());
            }
            return results;
        } catch (ExecutionException e) {
            if (e.getCause() != null) {
                Throwables.throwIfInstanceOf(e.getCause(), Exception.class);
                Throwables.throwIfUnchecked(e.getCause());
            }
            throw e;
        } finally {
            threads.shutdownNow();
        }
    }
}
