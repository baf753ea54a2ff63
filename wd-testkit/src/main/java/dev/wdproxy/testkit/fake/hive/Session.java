package dev.wdproxy.testkit.fake.hive;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What a metastore remembers about one connection. */
public final class Session {
    private final Map<String, String> metaConf = new ConcurrentHashMap<>();
    private volatile @Nullable String user;

    public @Nullable String user() {
        return user;
    }

    /** A snapshot, with the keys as the client spelled them. */
    public Map<String, String> metaConf() {
        return Map.copyOf(metaConf);
    }

    void identify(String name) {
        user = name;
    }

    void set(String key, String value) {
        metaConf.put(key, value);
    }

    void reset() {
        metaConf.clear();
    }
}
