package dev.wdproxy.plugin.ssh;

import java.io.IOException;

/**
 * One SSH server of a route.
 *
 * @param number its place in the route, from 1
 */
record Hop(int number, String user, String host, int port) {
    IOException failure(String cause) {
        return new IOException(this + ": " + cause);
    }

    String address() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }

    @Override
    public String toString() {
        return "SSH hop " + number + " (" + user + "@" + address() + ")";
    }
}
