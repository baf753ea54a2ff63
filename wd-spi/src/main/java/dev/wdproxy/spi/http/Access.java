package dev.wdproxy.spi.http;

/** Who may use a {@link Handler}. The runtime checks this before it calls the handler. */
public enum Access {
    /**
     * Any authenticated user. wd does not start unless it has a way to authenticate users, such as {@code api-tokens}.
     * Requests other than GET, HEAD and OPTIONS are refused if a browser sends them from another site, so change
     * nothing on those three.
     */
    USER,
    /** Whoever sends the {@code admin-token} as a bearer token; nobody, if none is configured. */
    ADMIN,
    /** Anyone who reaches the port. */
    PUBLIC
}
