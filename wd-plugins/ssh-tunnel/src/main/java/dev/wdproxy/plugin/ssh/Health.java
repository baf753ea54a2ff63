package dev.wdproxy.plugin.ssh;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Whether a circuit has ended, and why. One failure sets off others along the route, so only the first counts. */
final class Health {
    private final CompletableFuture<String> reason = new CompletableFuture<>();
    private final CountDownLatch ended = new CountDownLatch(1);

    void fail(IOException failure) {
        reason.complete(String.valueOf(failure.getMessage()));
        ended.countDown();
    }

    boolean hasEnded() {
        return reason.isDone();
    }

    /** Throws the reason, if it has ended. */
    void check() throws IOException {
        if (hasEnded()) {
            throw new IOException(reason.join());
        }
    }

    /** Returns whether it has ended within that time. */
    boolean awaitEnd(Duration time) throws InterruptedException {
        return ended.await(time.toNanos(), TimeUnit.NANOSECONDS);
    }

    /** Runs an action with the reason when it ends, or now if it has. */
    void onEnd(Consumer<String> action) {
        CompletableFuture<Void> unused = reason.thenAccept(action);
    }
}
