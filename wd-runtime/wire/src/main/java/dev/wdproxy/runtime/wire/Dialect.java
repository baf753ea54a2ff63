package dev.wdproxy.runtime.wire;

/**
 * The Thrift transport and protocol of a connection. Thrift negotiates neither, so both ends must be configured alike.
 */
public record Dialect(boolean framed, boolean compact) {
    @Override
    public String toString() {
        return (framed ? "framed " : "unframed ") + (compact ? "compact" : "binary");
    }
}
