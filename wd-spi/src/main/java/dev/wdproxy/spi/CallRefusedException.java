package dev.wdproxy.spi;

/**
 * Refuses a call because a rule forbids it. Any interceptor may throw it. The runtime adds the names of the plugin and
 * the operation to the message.
 */
public class CallRefusedException extends ProxyException {
    public CallRefusedException(String reason) {
        super(reason);
    }
}
