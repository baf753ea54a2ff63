package dev.wdproxy.runtime.generation;

import static com.google.common.base.Preconditions.checkArgument;

import dev.wdproxy.runtime.backend.ContextLoader;
import dev.wdproxy.runtime.chain.Link;
import dev.wdproxy.runtime.plugin.PluginClassLoader;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** What the plugins of one generation have published for each other, by name. */
final class Publications {
    static final String USER_CHECKS = "wd.user-checks";

    final Set<String> publishers = new HashSet<>();
    private final Map<String, Topic> topics = new ConcurrentHashMap<>();

    void publish(Link.Owner owner, String name, Class<?> type, Object value) {
        List<Object> values = values(owner, name, type);
        publishers.add(owner.name());
        checkArgument(type.isInstance(value), "what is published as '%s' is not a %s", name, type.getName());
        if (type.isInterface() && !type.isSealed()) {
            values.add(ContextLoader.wrap(owner.loader(), type, value));
        } else {
            requireShared(name, value.getClass());
            values.add(value);
        }
    }

    /** The list that is published under a name. It grows until every plugin is configured. */
    List<Object> values(Link.Owner owner, String name, Class<?> type) {
        requireShared(name, type);
        Topic topic = topics.computeIfAbsent(name, key -> new Topic(type, owner.name(), new CopyOnWriteArrayList<>()));
        checkArgument(
                topic.type().equals(type),
                "plugin '%s' uses '%s' for a %s, so it cannot be a %s",
                topic.firstUser(),
                name,
                topic.type().getName(),
                type.getName());
        return topic.values();
    }

    boolean has(String name) {
        Topic topic = topics.get(name);
        return topic != null && !topic.values().isEmpty();
    }

    private static void requireShared(String name, Class<?> type) {
        checkArgument(
                PluginClassLoader.isShared(type),
                "'%s' cannot pass a %s between plugins, since each plugin has its own class loader;"
                        + " use a type of the JDK, the SPI or Hive's API",
                name,
                type.getName());
    }

    private record Topic(Class<?> type, String firstUser, List<Object> values) {}
}
