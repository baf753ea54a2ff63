package dev.wdproxy.spi.connect;

/**
 * The position of a transport layer between the socket and Thrift's messages, lowest first. A connection has at most
 * one layer at each level.
 */
public enum Level {
    /** TLS. */
    ENCRYPTION,
    /**
     * The protocol that wraps the messages and identifies their sender: SASL or HTTP. It cannot be combined with
     * Thrift's framed transport.
     */
    CARRIER
}
