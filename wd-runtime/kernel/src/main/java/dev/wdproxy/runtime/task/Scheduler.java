package dev.wdproxy.runtime.task;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.wdproxy.runtime.memory.OutOfMemory;
import dev.wdproxy.runtime.wire.Watchdog;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The process's worker threads, and one timer thread that only hands work over to them. */
public final class Scheduler implements AutoCloseable {
    private static final long IDLE_THREAD_SECONDS = 5;
    private static final long WATCHDOG_MILLIS = 50;

    private final ExecutorService workers = pool(Integer.MAX_VALUE, new SynchronousQueue<>(), "wd-%d");
    private final ScheduledExecutorService timer = new ScheduledThreadPoolExecutor(1, daemons("wd-timer")) {
        @Override
        protected void afterExecute(Runnable task, @Nullable Throwable thrown) {
            OutOfMemory.rethrowFromTask(task);
        }
    };
    private final Watchdog watchdog = new Watchdog(workers);

    /** Starts to enforce the watchdog's deadlines. */
    public void start() {
        Future<?> unused = timer.scheduleWithFixedDelay(
                watchdog::closeOverdue, WATCHDOG_MILLIS, WATCHDOG_MILLIS, TimeUnit.MILLISECONDS);
    }

    public ExecutorService workers() {
        return workers;
    }

    public Watchdog watchdog() {
        return watchdog;
    }

    /** Creates a repeating task, which the caller starts. Its failures are logged with the owner's name. */
    public RepeatingTask repeating(String owner, Task task) {
        return new RepeatingTask(owner, task, timer, workers);
    }

    @Override
    public void close() {
        timer.shutdownNow();
        workers.shutdownNow();
    }

    /** Runs tasks one after another on a thread of its own, and drops those that come after its shutdown. */
    public static ExecutorService singleThread(String name) {
        ThreadPoolExecutor pool = pool(1, new LinkedBlockingQueue<>(), name);
        pool.setRejectedExecutionHandler(new ThreadPoolExecutor.DiscardPolicy());
        return pool;
    }

    private static ThreadPoolExecutor pool(int maxThreads, BlockingQueue<Runnable> queue, String name) {
        return new ThreadPoolExecutor(0, maxThreads, IDLE_THREAD_SECONDS, TimeUnit.SECONDS, queue, daemons(name)) {
            @Override
            protected void afterExecute(Runnable task, @Nullable Throwable thrown) {
                OutOfMemory.rethrowFromTask(task);
            }
        };
    }

    private static ThreadFactory daemons(String name) {
        return new ThreadFactoryBuilder().setNameFormat(name).setDaemon(true).build();
    }
}
