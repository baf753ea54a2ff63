package dev.wdproxy.runtime.memory;

import com.google.common.base.Throwables;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;

/**
 * Halts the process on any {@link OutOfMemoryError}, which may have left any state half changed. The JVM's {@code
 * -XX:+ExitOnOutOfMemoryError} covers only the heap and metaspace, not threads or direct buffers. A program that embeds
 * wd keeps its own uncaught exception handler, and gets these errors there.
 */
public final class OutOfMemory {
    /** The same code with which the JVM exits under {@code -XX:+ExitOnOutOfMemoryError}. */
    public static final int EXIT_CODE = 3;

    private OutOfMemory() {}

    /**
     * Installs the handler, in a process that wd owns. No shutdown hook runs, because draining needs memory and
     * threads.
     */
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

    /** Rethrows an {@link OutOfMemoryError} among the causes: a future or a library wraps one from another thread. */
    public static void rethrowFrom(Throwable failure) {
        for (Throwable cause : Throwables.getCausalChain(failure)) {
            if (cause instanceof OutOfMemoryError error) {
                throw error;
            }
        }
    }

    /**
     * For {@code afterExecute}: rethrows an {@link OutOfMemoryError} from a task's future, which nobody may ever read.
     */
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
