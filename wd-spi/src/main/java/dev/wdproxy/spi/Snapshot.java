package dev.wdproxy.spi;

/**
 * A copy of a {@link Message}'s bytes on the heap, which stays valid after the client's call ends. Two snapshots are
 * equal if they have the same operation and bytes, so the snapshot of a call can be a cache key. The runtime implements
 * it, and it is immutable.
 */
public interface Snapshot {
    /** Its length in bytes, as for {@link Message#size}. */
    long size();
}
