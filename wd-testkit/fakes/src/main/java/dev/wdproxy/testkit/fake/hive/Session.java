package dev.wdproxy.testkit.fake.hive;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a metastore remembers about one connection. For that connection's thread. */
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

    /** Whether a key was set to false, in either spelling. */
    boolean turnedOff(String key) {
        return Stream.of(key, "hive." + key).map(metaConf::get).anyMatch("false"::equalsIgnoreCase);
    }

    void reset() {
        metaConf.clear();
    }
}
