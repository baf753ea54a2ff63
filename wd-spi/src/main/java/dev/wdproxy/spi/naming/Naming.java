package dev.wdproxy.spi.naming;

import java.util.List;
import java.util.Optional;

/**
 * Maps the database names that clients use to one metastore's own names. Several client names may map to one own name.
 * If two metastores both accept a client name, the router decides which one owns it.
 *
 * <p>Plugins implement layers of it, such as a prefix or aliases. Many threads call them at once, with canonical names.
 * They must be fast, and must not throw.
 */
public interface Naming {
    /**
     * The metastore's own name for a client's name. It is empty if no database of this metastore can have that client
     * name.
     */
    Optional<String> ownName(String clientName);

    /**
     * All client names under which a database is listed, the preferred one first. {@link #ownName} maps each back to
     * it.
     */
    List<String> clientNames(String ownName);

    /**
     * Translates a client's listing pattern into the metastore's names. The result must match every database that has a
     * client name which the client's pattern matches, and may match more.
     *
     * @return empty if no database can match
     */
    Optional<HivePattern> ownPattern(HivePattern clientPattern);

    /** True only if every database is certain to keep its own name, and to have no other. */
    default boolean isIdentity() {
        return false;
    }
}
