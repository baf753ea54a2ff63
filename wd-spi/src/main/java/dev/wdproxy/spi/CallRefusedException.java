package dev.wdproxy.spi;

/** A rule forbids the call. Any interceptor may throw it; the runtime adds the plugin's and the operation's names. */
public class CallRefusedException extends ProxyException {
    public CallRefusedException(String reason) {
        super(reason);
    }
}
