package dev.wdproxy.runtime.wire;

/** How messages are put on a socket. Thrift negotiates nothing, so both ends must be told the same. */
public record Dialect(boolean framed, boolean compact) {
    @Override
    public String toString() {
        return (framed ? "framed " : "unframed ") + (compact ? "compact" : "binary");
    }
}
