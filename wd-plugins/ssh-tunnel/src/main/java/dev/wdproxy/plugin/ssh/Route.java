package dev.wdproxy.plugin.ssh;

import dev.wdproxy.spi.naming.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The SSH servers on the way to a metastore, written {@code [user@]host[:port] -> ...}. */
public final class Route {
    private static final Pattern HOP = Pattern.compile(
            "(?:([^\\s\\p{Cntrl}]+)\\s*@\\s*)?(?:([\\p{L}\\p{N}_.-]+)|\\[([0-9a-fA-F:.]+)])(?::(\\d{1,5}))?");
    private static final int NO_PORT = -1;

    private final List<Hop> hops;

    private final String text;

    private Route(List<Hop> hops, String text) {
        this.hops = hops;
        this.text = text;
    }

    public static Route parse(String text) {
        List<Hop> hops = new ArrayList<>();
        for (String hop : text.split("->", -1)) {
            Matcher parts = HOP.matcher(hop.strip());
            int port = !parts.matches() ? 0 : parts.group(4) == null ? NO_PORT : Integer.parseInt(parts.group(4));
            if (port == 0 || port > 65_535) {
                throw new IllegalArgumentException("expected [user@]host[:port] as hop " + (hops.size() + 1)
                        + ", found " + Names.quoted(hop.strip()));
            }
            String user = parts.group(1) != null ? parts.group(1) : System.getProperty("user.name");
            hops.add(new Hop(hops.size() + 1, user, parts.group(2) != null ? parts.group(2) : parts.group(3), port));
        }
        return new Route(hops, text);
    }

    List<Hop> hops(int defaultPort) {
        return hops.stream()
                .map(hop -> hop.port() == NO_PORT ? new Hop(hop.number(), hop.user(), hop.host(), defaultPort) : hop)
                .toList();
    }

    @Override
    public String toString() {
        return text;
    }
}
