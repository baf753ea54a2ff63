package dev.wdproxy.runtime.identity;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.net.InetAddresses;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A value of {@code hadoop.proxyuser.NAME.hosts}: addresses, ranges and host names, or a lone {@code *}. */
final class Hosts {
    private final boolean all;
    private final List<Range> ranges = new ArrayList<>();
    private final List<String> names = new ArrayList<>();

    /** Throws {@link IllegalArgumentException} for a malformed range. */
    Hosts(Set<String> items) {
        all = items.equals(Set.of("*"));
        for (String item : items) {
            int slash = item.indexOf('/');
            if (slash >= 0) {
                byte[] base = InetAddresses.forString(item.substring(0, slash)).getAddress();
                int bits = Integer.parseInt(item.substring(slash + 1));
                checkArgument(bits >= 0 && bits <= base.length * Byte.SIZE);
                ranges.add(new Range(base.length, new BigInteger(1, base), base.length * Byte.SIZE - bits));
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

    private record Range(int bytes, BigInteger base, int freeBits) {
        boolean contains(byte[] address) {
            return address.length == bytes
                    && new BigInteger(1, address).xor(base).bitLength() <= freeBits;
        }
    }
}
