package dev.wdproxy.runtime.identity;

import dev.wdproxy.support.identity.Network;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A value of {@code hadoop.proxyuser.NAME.hosts}: addresses, ranges and host names, or a lone {@code *}. */
final class Hosts {
    private final boolean all;
    private final List<Network> ranges = new ArrayList<>();
    private final List<String> names = new ArrayList<>();

    /** Throws {@link IllegalArgumentException} for a malformed range. */
    Hosts(Set<String> items) {
        all = items.equals(Set.of("*"));
        for (String item : items) {
            if (item.contains("/")) {
                ranges.add(Network.parseIgnoringHostBits(item));
            } else if (!item.equals("*")) {
                names.add(item);
            }
        }
    }

    boolean includes(Optional<InetAddress> address) {
        return all || address.filter(this::lists).isPresent();
    }

    private boolean lists(InetAddress address) {
        return ranges.stream().anyMatch(range -> range.contains(address.getAddress()))
                || names.stream().anyMatch(name -> standsFor(name, address));
    }

    /** Looked up on use, since addresses change. The JDK caches the answers. */
    private static boolean standsFor(String name, InetAddress address) {
        try {
            return List.of(InetAddress.getAllByName(name)).contains(address);
        } catch (UnknownHostException e) {
            return false;
        }
    }
}
