package dev.wdproxy.runtime.generation;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/** The objects that plugins keep across reloads. Each is closed when no open generation uses it any more. */
public final class RetainedObjects {
    private final Map<Key, Held> objects = new HashMap<>();

    synchronized Object acquire(Key key, Supplier<?> factory) {
        Held held = objects.get(key);
        held = held == null ? new Held(factory.get(), 1) : new Held(held.object(), held.users() + 1);
        objects.put(key, held);
        return held.object();
    }

    void release(Key key) throws Exception {
        Held held;
        synchronized (this) {
            held = requireNonNull(objects.remove(key));
            if (held.users() > 1) {
                objects.put(key, new Held(held.object(), held.users() - 1));
                return;
            }
        }
        if (held.object() instanceof AutoCloseable closeable) {
            closeable.close();
        }
    }

    record Key(String plugin, Object key, Class<?> type) {}

    private record Held(Object object, int users) {}
}
