package dev.wdproxy.spi.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wdproxy.spi.Caller;
import java.net.InetAddress;
import java.security.cert.X509Certificate;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a request shows about its sender. Immutable. {@link #toString} shows no header.
 *
 * @param headers all values of each header. Names are converted to lower case
 * @param certificates the chain that the client presented in the TLS handshake, its own certificate first. Never take
 *     it from a header: only the handshake proves that the client has the private key
 * @param address where the client connected from
 */
public record Credentials(
        Map<String, List<String>> headers, List<X509Certificate> certificates, Optional<InetAddress> address) {
    public Credentials {
        headers = headers.entrySet().stream()
                .collect(Collectors.toUnmodifiableMap(
                        header -> header.getKey().toLowerCase(Locale.ROOT),
                        header -> List.copyOf(header.getValue()),
                        (first, second) ->
                                Stream.concat(first.stream(), second.stream()).toList()));
        certificates = List.copyOf(certificates);
    }

    /** A bearer token that arrived in some other way than an HTTP header, such as gRPC metadata. */
    public static Credentials bearer(String token, Optional<InetAddress> address) {
        return new Credentials(Map.of("authorization", List.of("Bearer " + token)), List.of(), address);
    }

    /** A name and a password that arrived in some other way, such as OAuth2's client id and secret in a form. */
    public static Credentials basic(String user, String password, Optional<InetAddress> address) {
        String encoded = Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
        return new Credentials(Map.of("authorization", List.of("Basic " + encoded)), List.of(), address);
    }

    /** All values of a header, whose name may be in any letter case. */
    public List<String> header(String name) {
        return headers.getOrDefault(name.toLowerCase(Locale.ROOT), List.of());
    }

    /** What follows a scheme, such as {@code Bearer}, in the {@code Authorization} header. Empty for another scheme. */
    public Optional<String> authorization(String scheme) {
        return header("authorization").stream()
                .findFirst()
                .map(value -> value.strip().split("[ \t]+", 2))
                .filter(parts -> parts[0].equalsIgnoreCase(scheme))
                .map(parts -> parts.length > 1 ? parts[1] : "");
    }

    /** The sender as a caller, once an authenticator has found that it is this user. */
    public Caller provenAs(String user, Caller.Proof proof) {
        return new Caller(Optional.of(user), List.of(), address, Optional.of(proof));
    }

    @Override
    public String toString() {
        return "credentials from " + address.map(InetAddress::getHostAddress).orElse("within wd");
    }
}
