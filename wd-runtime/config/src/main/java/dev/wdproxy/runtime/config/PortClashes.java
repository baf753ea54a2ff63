package dev.wdproxy.runtime.config;

import java.net.InetSocketAddress;
import java.util.LinkedHashMap;
import java.util.Map;

/** Finds ports that could not both be opened, without opening any. */
public final class PortClashes {
    private PortClashes() {}

    /** Reports each plugin's port that clashes with one of wd's or with an earlier plugin's. */
    public static void check(Map<String, Port> pluginPorts, ServerSettings server, AdminSettings admin, Section root) {
        if (pluginPorts.isEmpty()) {
            return;
        }
        Map<String, InetSocketAddress> taken = new LinkedHashMap<>();
        taken.put("port", server.port().on(server.bindAddress()));
        admin.httpPorts().forEach((port, address) -> taken.put(port.key() + ".port", address));
        pluginPorts.forEach((key, port) -> {
            InetSocketAddress address = port.on(server.bindAddress());
            taken.forEach((other, otherAddress) -> {
                if (clash(address, otherAddress)) {
                    root.reject(key + ".port", port.number() + " is already the value of '" + other + "'");
                }
            });
            taken.put(key + ".port", address);
        });
    }

    /** True if both have the same fixed number, and the same address or one is on all addresses. */
    public static boolean clash(InetSocketAddress one, InetSocketAddress other) {
        return one.getPort() != 0
                && one.getPort() == other.getPort()
                && !one.isUnresolved()
                && !other.isUnresolved()
                && (one.equals(other)
                        || one.getAddress().isAnyLocalAddress()
                        || other.getAddress().isAnyLocalAddress());
    }
}
