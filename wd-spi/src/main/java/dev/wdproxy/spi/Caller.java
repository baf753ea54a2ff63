package dev.wdproxy.spi;

import java.net.InetAddress;
import java.util.List;
import java.util.Optional;

/**
 * Who is calling. The runtime makes one for each connection, or an embedding program does. Immutable.
 *
 * @param user the name that the client claimed with {@code set_ugi}; nobody has checked it
 * @param groups the groups that it claimed
 * @param address where it connected from; empty for calls made within the process
 */
public record Caller(Optional<String> user, List<String> groups, Optional<InetAddress> address) {
    /** wd itself, or a program that embeds it. */
    public static final Caller INTERNAL = new Caller(Optional.empty(), List.of(), Optional.empty());

    public Caller {
        groups = List.copyOf(groups);
    }
}
