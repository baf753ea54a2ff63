package dev.wdproxy.runtime.lifecycle;

import java.time.Duration;

/**
 * A piece of the server that holds a port, a thread or a lock. A module binds it to a {@link Step}, and {@link Lifecycle}
 * calls it. Its constructor opens nothing and does no slow work, since every part is made before the first one starts.
 */
public interface Part {
    /** Called at most once. The thread is interrupted if the server is told to stop meanwhile. */
    default void start() {}

    /** Whether the server should be sent work. Called on any thread once {@link #start} has returned; must not block. */
    default boolean isReady() {
        return true;
    }

    /** Takes no more work, and waits up to the timeout for the work in flight. All started parts drain at the same time. */
    default void drain(Duration timeout) {}

    /** Releases what the part holds. Called once if {@link #start} was called, even if that failed. */
    default void close() {}
}
