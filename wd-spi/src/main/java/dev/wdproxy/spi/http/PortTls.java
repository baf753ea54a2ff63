package dev.wdproxy.spi.http;

import javax.net.ssl.SSLEngine;

/**
 * TLS for a port that a plugin opens itself, such as a gRPC port. The runtime implements it. It follows reloads and
 * renewed certificates, so a service may keep it. Any thread may use it once the start hooks run.
 */
public interface PortTls {
    /** True if the operator has turned on TLS for the port. Changing that takes a restart. */
    boolean isEnabled();

    /**
     * Creates the server-side engine for one connection. It asks for a client certificate if the operator wants one;
     * pass the peer's chain to {@link Authentication}.
     *
     * @throws IllegalStateException if TLS is not enabled
     */
    SSLEngine newEngine();
}
