package dev.wdproxy.spi;

/**
 * A {@link Message}'s bytes, copied to the heap so that they outlast the client's call. Two are equal if they have the
 * same operation and bytes, so a call's is fit to be a map's key. The runtime implements it; it is immutable.
 */
public interface Snapshot {
    /** As {@link Message#size}. */
    long size();
}
