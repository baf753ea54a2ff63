package dev.wdproxy.spi.state;

import java.io.IOException;

/**
 * A failure of a plugin's namespace in the state store. The runtime has already logged the details. The message names
 * no address, user or file, so it is safe to pass on to a client.
 */
public class StateStoreException extends IOException {
    public StateStoreException(String reason) {
        super(reason);
    }
}
