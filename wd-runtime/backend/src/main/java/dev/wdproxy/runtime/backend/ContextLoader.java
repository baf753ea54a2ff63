package dev.wdproxy.runtime.backend;

import org.jspecify.annotations.Nullable;

/** Until it is closed, a plugin's class loader is the thread's, which is where libraries look for their own classes. */
public final class ContextLoader implements AutoCloseable {
    private final Thread thread = Thread.currentThread();
    private final @Nullable ClassLoader outer = thread.getContextClassLoader();

    public ContextLoader(ClassLoader loader) {
        thread.setContextClassLoader(loader);
    }

    @Override
    public void close() {
        thread.setContextClassLoader(outer);
    }
}
