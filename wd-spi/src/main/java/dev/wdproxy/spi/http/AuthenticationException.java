package dev.wdproxy.spi.http;

/**
 * Refuses a request because its sender is not authenticated. The message goes to the client and the log, so it must
 * not contain a credential.
 */
public final class AuthenticationException extends Exception {
    private final int status;

    private AuthenticationException(int status, String reason) {
        super(reason);
        this.status = status;
    }

    /** The credential is missing, wrong or expired: status 401. */
    public static AuthenticationException unauthorized(String reason) {
        return new AuthenticationException(401, reason);
    }

    /** The sender may not come in, and a challenge would not help: status 403. */
    public static AuthenticationException forbidden(String reason) {
        return new AuthenticationException(403, reason);
    }

    /** The credential cannot be checked now, so the client may retry: status 503. */
    public static AuthenticationException unavailable(String reason) {
        return new AuthenticationException(503, reason);
    }

    /** The HTTP status: 401, 403 or 503. */
    public int status() {
        return status;
    }
}
