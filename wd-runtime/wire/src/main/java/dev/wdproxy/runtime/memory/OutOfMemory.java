package dev.wdproxy.runtime.memory;

import com.google.common.base.Throwables;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;

/**
 * Ends the process on any {@link OutOfMemoryError}, since nobody can tell what it has left half done. The JVM's
 * {@code -XX:+ExitOnOutOfMemoryError} sees only those of the heap and of metaspace, not those for a thread or a direct
 * buffer. An embedding program keeps its own handler, and gets them there.
 */
public final class OutOfMemory {
    /** The JVM's own, with that option. */
    public static final int EXIT_CODE = 3;

    private OutOfMemory() {}

    /** For a process that is wd's own. No shutdown hook runs: draining needs memory and threads. */
    public static void haltWhenUncaught() {
        Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> {
            boolean fatal = thrown instanceof OutOfMemoryError;
            try {
                fatal = fatal
                        || Throwables.getCausalChain(thrown).stream().anyMatch(OutOfMemoryError.class::isInstance);
                System.err.print(fatal ? "Terminating due to " : "Exception in thread \"" + thread.getName() + "\" ");
                System.err.print(Throwables.getStackTraceAsString(thrown));
            } finally {
                if (fatal) {
                    Runtime.getRuntime().halt(EXIT_CODE);
                }
            }
        });
    }

    /** Throws the one that a failure wraps, as a future or a library does that caught it on another thread. */
    public static void rethrowFrom(Throwable failure) {
        for (Throwable cause : Throwables.getCausalChain(failure)) {
            if (cause instanceof OutOfMemoryError error) {
                throw error;
            }
        }
    }

    /** For an executor's {@code afterExecute}: throws the one that a task's future has kept, which nobody may ask for. */
    public static void rethrowFromTask(Runnable task) {
        if (task instanceof Future<?> future && future.isDone() && !future.isCancelled()) {
            try {
                future.get();
            } catch (ExecutionException e) {
                rethrowFrom(e);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
