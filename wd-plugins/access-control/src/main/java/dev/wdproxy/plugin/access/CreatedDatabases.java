package dev.wdproxy.plugin.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.ProxyException;
import dev.wdproxy.spi.Target;
import dev.wdproxy.spi.naming.Names;
import dev.wdproxy.spi.state.StateStore;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The databases that clients have created on one metastore, and may therefore write. */
record CreatedDatabases(Metastore metastore, StateStore store) {
    private static final Logger LOG = LoggerFactory.getLogger(CreatedDatabases.class);
    private static final String CREATED = "created";

    boolean contains(Target database) {
        return store.get(key(database)).isPresent();
    }

    void add(Target database) throws ProxyException {
        change(database, null, CREATED, "was created, but could not be added to the whitelist");
    }

    void remove(Target database) throws ProxyException {
        change(database, CREATED, null, "was dropped, but could not be taken off the whitelist");
    }

    private void change(Target database, @Nullable String from, @Nullable String to, String otherwise)
            throws ProxyException {
        try {
            // False means that it is already so.
            store.compareAndSet(key(database), from, to);
        } catch (IOException e) {
            String text =
                    "database " + Names.quoted(database.database()) + " " + otherwise + ": the state store failed";
            LOG.error("On metastore '{}', {}", metastore.name(), text, e);
            throw new ProxyException(text, e);
        }
    }

    /** With the catalog, or creating a name in an empty catalog would unlock its namesake in the default one. */
    private String key(Target database) {
        return Stream.of(metastore.name(), database.catalog(), database.database())
                .map(part -> URLEncoder.encode(part, UTF_8))
                .collect(Collectors.joining("/"));
    }
}
