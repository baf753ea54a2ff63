package dev.wdproxy.support.identity;

import dev.wdproxy.spi.naming.Names;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A range of addresses in CIDR notation, or one address. It never asks DNS. Immutable. */
public final class Network {
    private static final String OCTET = "(?:25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)";
    private static final Pattern CIDR = Pattern.compile(
            "(?:(" + OCTET + "(?:\\." + OCTET + "){3})|(\\p{XDigit}*:[\\p{XDigit}:.]+))(?:/(\\d{1,3}))?");

    private final String text;
    private final byte[] base;
    private final int bits;

    private Network(String text, byte[] base, int bits) {
        this.text = text;
        this.base = base;
        this.bits = bits;
    }

    /** Throws {@link IllegalArgumentException} for a malformed range, or one with host bits, such as 10.0.0.1/8. */
    public static Network parse(String written) {
        Network network = parseIgnoringHostBits(written);
        for (int bit = network.bits; bit < network.base.length * 8; bit++) {
            if ((network.base[bit / 8] & (0x80 >> (bit % 8))) != 0) {
                throw new IllegalArgumentException(
                        Names.quoted(network.text) + " has bits set beyond its first " + network.bits);
            }
        }
        return network;
    }

    /** The same, but it reads 10.0.0.1/8 as 10.0.0.0/8, as Hadoop does. */
    public static Network parseIgnoringHostBits(String written) {
        String text = written.strip();
        Matcher parts = CIDR.matcher(text);
        if (!parts.matches()) {
            throw notANetwork(text);
        }
        byte[] base;
        try {
            // In brackets, the JDK takes a text for an IPv6 address or fails, and never asks DNS.
            base =
                    InetAddress.getAllByName(parts.group(1) != null ? parts.group(1) : "[" + parts.group(2) + "]")[0]
                            .getAddress();
        } catch (UnknownHostException e) {
            throw notANetwork(text);
        }
        if (parts.group(2) != null && base.length == 4) {
            throw new IllegalArgumentException(Names.quoted(text) + " stands for IPv4 addresses; write it as those");
        }
        int bits = parts.group(3) == null ? base.length * 8 : Integer.parseInt(parts.group(3));
        if (bits > base.length * 8) {
            throw notANetwork(text);
        }
        return new Network(text, base, bits);
    }

    private static IllegalArgumentException notANetwork(String text) {
        return new IllegalArgumentException(
                "expected a network such as 10.1.0.0/16 or fd00::/8, not " + Names.quoted(text));
    }

    /** True if the other range lies within this one. */
    public boolean includes(Network other) {
        return other.bits >= bits && contains(other.base);
    }

    /** Takes the bytes of an {@link InetAddress}. */
    public boolean contains(byte[] address) {
        int whole = bits / 8;
        return address.length == base.length
                && Arrays.equals(address, 0, whole, base, 0, whole)
                && (bits % 8 == 0 || ((address[whole] ^ base[whole]) & 0xff) >> (8 - bits % 8) == 0);
    }

    @Override
    public String toString() {
        return text;
    }
}
