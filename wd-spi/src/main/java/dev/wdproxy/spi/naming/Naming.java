package dev.wdproxy.spi.naming;

import java.util.List;
import java.util.Optional;

/**
 * How clients' names for databases relate to one metastore's own: many client names in, one own name out. It says
 * nothing of who owns a name that two metastores could; that is the router's matter.
 *
 * <p>Plugins implement layers, such as a prefix or aliases. Many threads call them, with canonical names; they must be
 * quick and must not throw.
 */
public interface Naming {
    /** The metastore's name for what a client calls so; empty if no database of it can be called so. */
    Optional<String> ownName(String clientName);

    /** Every name under which a database is listed, the preferred one first. Each leads back through ownName. */
    List<String> clientNames(String ownName);

    /**
     * A pattern in the metastore's names that matches at least the databases which clients would see match theirs.
     *
     * @return empty if none can match
     */
    Optional<HivePattern> ownPattern(HivePattern clientPattern);

    /** Whether it is certain that every database has its own name and no other. */
    default boolean isIdentity() {
        return false;
    }
}
