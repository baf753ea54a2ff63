package dev.wdproxy.spi.operation;

/** What an operation can do to a metastore. Guards decide by this, never by a method's name. */
public enum Kind {
    /** Changes nothing. */
    READ,
    /** Changes databases or what is in them. */
    WRITE,
    /** Opens, keeps or ends a transaction or a lock. Readers need these too; the arguments say if one writes. */
    TRANSACTION,
    /** Changes the metastore as a whole, grants rights, or hands out credentials of the caller's own. */
    ADMIN,
    /** Hands out master keys or other users' tokens. */
    SECRET,
    /** Concerns only the client's connection. The runtime answers these itself. */
    SESSION
}
