package dev.wdproxy.runtime.backend;

import org.jspecify.annotations.Nullable;

/** Sets the thread's context class loader to a plugin's until closed, because libraries load their classes from it. */
public final class ContextLoader implements AutoCloseable {
    private final Thread thread = Thread.currentThread();
    private final @Nullable ClassLoader previous = thread.getContextClassLoader();

    public ContextLoader(ClassLoader loader) {
        thread.setContextClassLoader(loader);
    }

    @Override
    public void close() {
        thread.setContextClassLoader(previous);
    }
}
