package dev.wdproxy.runtime.backend;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import org.jspecify.annotations.Nullable;

/** Sets the thread's context class loader to a plugin's until closed, because libraries load their classes from it. */
public final class ContextLoader implements AutoCloseable {
    private final Thread thread = Thread.currentThread();
    private final @Nullable ClassLoader previous = thread.getContextClassLoader();

    public ContextLoader(ClassLoader loader) {
        thread.setContextClassLoader(loader);
    }

    /** Wraps a plugin's implementation of a shared interface, so that each of its methods runs with this loader. */
    public static <T> T wrap(ClassLoader loader, Class<T> type, Object value) {
        InvocationHandler handler = (self, method, arguments) -> {
            ContextLoader scope = new ContextLoader(loader);
            try (scope) {
                boolean isItself = method.getName().equals("equals") && arguments[0] == self;
                return isItself ? true : method.invoke(value, arguments);
            } catch (InvocationTargetException e) {
                throw e.getTargetException();
            }
        };
        return type.cast(Proxy.newProxyInstance(ContextLoader.class.getClassLoader(), new Class<?>[] {type}, handler));
    }

    @Override
    public void close() {
        thread.setContextClassLoader(previous);
    }
}
