package dev.wdproxy.spi.connect;

import dev.wdproxy.spi.naming.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The addresses of one metastore's interchangeable servers. It is immutable, and can be used as a configuration value.
 * Invalid text or an empty list causes an {@link IllegalArgumentException}.
 */
public record MetastoreUris(List<Address> addresses) {
    // Not java.net.URI, which finds no host in a name with an underscore, as containers often have.
    private static final Pattern URI =
            Pattern.compile("(?i)thrift://(?:([\\w.-]+)|\\[([0-9a-f:.]+)])(?::(\\d{1,5}))?/?");
    private static final int DEFAULT_PORT = 9083;

    public MetastoreUris {
        addresses = List.copyOf(addresses);
        if (addresses.isEmpty()) {
            throw new IllegalArgumentException("expected thrift://host:port");
        }
    }

    /** Parses {@code thrift://host:port}, or a comma-separated list of those. */
    public static MetastoreUris parse(String text) {
        List<Address> addresses = new ArrayList<>();
        for (String uri : text.split(",", -1)) {
            if (uri.isBlank()) {
                continue;
            }
            Matcher parts = URI.matcher(uri.strip());
            int port = !parts.matches() ? 0 : parts.group(3) == null ? DEFAULT_PORT : Integer.parseInt(parts.group(3));
            if (port < 1 || port > 65_535) {
                throw new IllegalArgumentException("expected thrift://host:port, found " + Names.quoted(uri.strip()));
            }
            addresses.add(new Address(parts.group(1) != null ? parts.group(1) : parts.group(2), port));
        }
        return new MetastoreUris(addresses);
    }

    @Override
    public String toString() {
        return addresses.stream().map(Address::toString).collect(Collectors.joining(","));
    }

    /** One server. Its host name is resolved again for each connection. */
    public record Address(String host, int port) {
        @Override
        public String toString() {
            return "thrift://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
        }
    }
}
