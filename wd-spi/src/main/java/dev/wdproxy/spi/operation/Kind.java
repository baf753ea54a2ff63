package dev.wdproxy.spi.operation;

/** What an operation can do to a metastore. A guard should decide by this, never by a method's name. */
public enum Kind {
    /** Changes nothing. */
    READ,
    /** Changes databases or the objects in them. */
    WRITE,
    /**
     * Opens, extends or ends a transaction or a lock. Readers need these too; {@code Call.writes()} tells whether a
     * call is for a write.
     */
    TRANSACTION,
    /** Changes the metastore as a whole, grants rights, or issues credentials to the caller. */
    ADMIN,
    /** Returns master keys or other users' tokens. */
    SECRET,
    /** Affects only the client's connection. The runtime answers these calls itself. */
    SESSION
}
