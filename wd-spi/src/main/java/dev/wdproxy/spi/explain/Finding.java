package dev.wdproxy.spi.explain;

/**
 * One line of output that says how a rule affects a name. It explains a decision, and does not make one. It is
 * immutable.
 *
 * @param location the rule's {@code file:line}, from {@link dev.wdproxy.spi.config.Settings#locate}
 * @param text one line. Pass names through {@link dev.wdproxy.spi.naming.Names#quoted}
 */
public record Finding(Topic topic, String location, String text) {
    /** What a finding is about. An {@link Explainer} uses the first four, and a {@link Surveyor} the rest. */
    public enum Topic {
        /** Which metastore owns the name. */
        OWNER,
        /** What the object is called in that metastore. */
        OWN_NAME,
        /** Whether the caller can see the object. */
        VISIBLE,
        /** Whether the caller can write to the object. */
        WRITABLE,
        /** Two metastores have a database with the same client-side name. */
        CLASH,
        /** One of a database's names is routed to a different database. */
        SHADOWED,
        /** The rule could not be checked, because a metastore did not answer. */
        UNCHECKED,
        /** A rule restricts a database that does not exist. */
        MISSING
    }
}
