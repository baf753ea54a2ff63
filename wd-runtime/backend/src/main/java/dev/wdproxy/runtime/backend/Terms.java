package dev.wdproxy.runtime.backend;

import dev.wdproxy.runtime.config.MetastoreEntry;
import dev.wdproxy.runtime.wire.Dialect;
import dev.wdproxy.spi.connect.MetastoreUris;
import dev.wdproxy.spi.operation.HiveVersion;
import java.util.List;
import java.util.Optional;

/** All of a configuration that an open connection depends on. A reload that changes none of it keeps the connections. */
record Terms(
        List<MetastoreUris.Address> addresses,
        Dialect dialect,
        Layers layers,
        Optional<HiveVersion> pinnedVersion,
        Optional<Boolean> enforcesAlterConditions) {

    Terms(MetastoreEntry metastore, List<MetastoreUris.Address> addresses, Layers layers) {
        this(
                addresses,
                new Dialect(metastore.hive().framed(), metastore.hive().compact()),
                layers,
                metastore.pinnedVersion(),
                metastore.enforcesAlterConditions());
    }

    boolean areSameAs(Terms other) {
        return addresses.equals(other.addresses)
                && dialect.equals(other.dialect)
                && layers.areSameAs(other.layers)
                && pinnedVersion.equals(other.pinnedVersion)
                && enforcesAlterConditions.equals(other.enforcesAlterConditions);
    }
}
