package dev.wdproxy.runtime.config;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Optional;

/** A TCP port to listen on; 0 picks a free one. */
public record Port(int number) {
    public static Port parse(String text) {
        if (!text.matches("\\d{1,5}") || Integer.parseInt(text) > 65_535) {
            throw Scalars.expected("a port from 0 to 65535", text);
        }
        return new Port(Integer.parseInt(text));
    }

    /** On one address, or on all if none is given. */
    public InetSocketAddress on(Optional<String> host) {
        return host.filter(name -> !name.isBlank())
                .map(name -> new InetSocketAddress(name.strip(), number))
                .orElseGet(() -> new InetSocketAddress(number));
    }

    public static ConfigurationException cannotListen(String key, InetSocketAddress address, IOException cause) {
        return new ConfigurationException(key + ": cannot listen on " + address.getHostString() + ":"
                + address.getPort() + ": " + cause.getMessage());
    }
}
