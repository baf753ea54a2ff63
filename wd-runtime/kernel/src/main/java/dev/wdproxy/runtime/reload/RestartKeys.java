package dev.wdproxy.runtime.reload;

import dev.wdproxy.runtime.config.AdminSettings;
import dev.wdproxy.runtime.config.DeclaredKey;
import dev.wdproxy.runtime.config.HiveProperties;
import dev.wdproxy.runtime.config.Section;
import dev.wdproxy.runtime.config.ServerSettings;
import dev.wdproxy.runtime.generation.Generation;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.http.WebPort;
import dev.wdproxy.spi.state.StateProvider;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The values of the keys that are read only at the start. */
record RestartKeys(Map<String, Object> values) {
    private static final Set<String> OF_THE_RUNTIME = Stream.concat(
                    Stream.of(
                            "port",
                            "bind-address",
                            "state-dir",
                            "thrift-server-stop-timeout-val-in-seconds",
                            "clients",
                            "memory",
                            "spill"),
                    Arrays.stream(AdminSettings.class.getRecordComponents()).map(DeclaredKey::keyOf))
            .filter(key -> !key.equals("admin-token"))
            .collect(Collectors.toUnmodifiableSet());

    /** Collects them from a generation whose plugins are configured. */
    static RestartKeys of(Generation generation, List<Plugin> plugins) {
        Section root = generation.serverSection();
        Set<String> providers = plugins.stream()
                .filter(StateProvider.class::isInstance)
                .map(Plugin::name)
                .collect(Collectors.toSet());
        Map<String, Object> values = new TreeMap<>();
        for (DeclaredKey key : root.declaredKeys()) {
            if (OF_THE_RUNTIME.contains(key.key()) || providers.contains(key.owner())) {
                values.put(key.key(), root.values().get(key.key()));
            }
        }
        HiveProperties hive = root.read(ServerSettings.class).hive(root);
        values.put("configuration-properties", List.of(hive.framed(), hive.compact(), hive.keepAlive()));
        for (WebPort port : WebPort.values()) {
            values.put(port.key() + ".ssl.enabled", generation.https(port).isPresent());
        }
        generation.http().ports().forEach((key, port) -> values.put(key + ".port", port.number()));
        generation.pluginTls().forEach((key, engines) -> values.put(key + ".ssl.enabled", engines.isPresent()));
        return new RestartKeys(values);
    }

    /** The keys whose values differ. */
    Stream<String> changedIn(RestartKeys later) {
        return Stream.concat(values.keySet().stream(), later.values.keySet().stream())
                .distinct()
                .filter(key -> !Objects.equals(values.get(key), later.values.get(key)));
    }
}
