package dev.wdproxy.spi.naming;

import dev.wdproxy.spi.Metastore;
import java.util.Optional;
import org.apache.thrift.TException;

/**
 * Looks up which metastore owns a database name. The router implements it. Many threads call it at once, and it may
 * block.
 */
@FunctionalInterface
public interface Owners {
    /**
     * The metastore that a call naming this database would reach, whether or not the database exists. That metastore's
     * {@link Naming} gives its own name for the database.
     *
     * @param clientName the canonical name that a client uses
     * @return empty if the call would reach no metastore, for example because the database is not mapped
     * @throws TException if the result depends on a metastore that does not answer
     */
    Optional<Metastore> ownerOf(String catalog, String clientName) throws TException;

    /**
     * True if the configuration lets clients reach a metastore's database, given by the metastore's own name. This
     * contacts no metastore, so it never blocks.
     */
    default boolean maps(Metastore metastore, String ownName) {
        return true;
    }
}
