package dev.wdproxy.spi.http;

import java.io.IOException;

/** Ends a request with an error status. A {@link Handler} may throw it; the client gets the message in a JSON body. */
public final class HttpException extends IOException {
    private final int status;

    /** Creates an error whose status is from 400 to 599. */
    public HttpException(int status, String message) {
        super(message);
        if (status < 400 || status > 599) {
            throw new IllegalArgumentException(status + " is not an error status");
        }
        this.status = status;
    }

    public int status() {
        return status;
    }
}
