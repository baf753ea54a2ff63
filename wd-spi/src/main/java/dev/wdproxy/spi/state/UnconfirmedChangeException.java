package dev.wdproxy.spi.state;

/** A store sent a change and got no confirmation. The change may have been applied, or may still be applied shortly. */
public class UnconfirmedChangeException extends StateStoreException {
    public UnconfirmedChangeException(String reason) {
        super(reason);
    }
}
