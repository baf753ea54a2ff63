package dev.wdproxy.runtime.client;

import static dev.wdproxy.spi.command.CommandException.CONFIGURATION;
import static dev.wdproxy.spi.command.CommandException.USAGE;

import com.google.common.net.InetAddresses;
import dev.wdproxy.runtime.config.AdminSettings;
import dev.wdproxy.runtime.generation.Generation;
import dev.wdproxy.spi.command.CommandException;
import dev.wdproxy.spi.http.WebPort;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import javax.net.ssl.SSLEngine;

/** Finds the URL of the running wd's HTTP port, with no slash at its end. */
public final class ServerAddress {
    private ServerAddress() {}

    /** Checks the value of {@code --url}. It is never quoted, since it may hold a password. */
    public static URI parse(String text) throws CommandException {
        try {
            URI url = new URI(text.replaceFirst("/+$", ""));
            if (String.valueOf(url.getScheme()).matches("https?")
                    && url.getHost() != null
                    && url.getPort() <= 65_535
                    && url.getRawUserInfo() == null
                    && url.getRawQuery() == null
                    && url.getRawFragment() == null) {
                return url;
            }
        } catch (URISyntaxException e) {
            // Reported below.
        }
        throw new CommandException(
                USAGE, "--url takes an address such as https://wd.example.com:18000, with no user or query");
    }

    /** True if the token would cross a network unencrypted. */
    public static boolean isExposed(URI url) {
        String host = url.getHost();
        return url.getScheme().equals("http")
                && !host.equalsIgnoreCase("localhost")
                && !(InetAddresses.isUriInetAddress(host)
                        && InetAddresses.forUriString(host).isLoopbackAddress());
    }

    /** The first port in the files that a command can use: it has no client certificate to show. */
    static URI inFiles(AdminSettings settings, Generation generation) throws CommandException {
        String obstacle = "the files turn off the HTTP port (server.port: -1), through which commands reach wd";
        for (Map.Entry<WebPort, InetSocketAddress> port : settings.httpPorts().entrySet()) {
            String key = port.getKey().key();
            InetSocketAddress address = port.getValue();
            Optional<SSLEngine> tls = generation.https(port.getKey()).map(Supplier::get);
            if (address.getPort() == 0) {
                obstacle = key + ".port is 0, so the files do not say where wd listens; name it with --url";
            } else if (address.isUnresolved()) {
                obstacle = key + ".address does not resolve here; name wd's address with --url";
            } else if (tls.filter(SSLEngine::getNeedClientAuth).isPresent()) {
                obstacle = key + " requires a client certificate, and commands have none;"
                        + " give wd a management.server.port whose ssl.client-auth is not 'need'";
            } else {
                InetAddress host = address.getAddress().isAnyLocalAddress()
                        ? InetAddress.getLoopbackAddress()
                        : address.getAddress();
                return URI.create((tls.isPresent() ? "https://" : "http://") + InetAddresses.toUriString(host) + ":"
                        + address.getPort());
            }
        }
        throw new CommandException(CONFIGURATION, obstacle);
    }
}
