package dev.wdproxy.runtime.backend;

import dev.wdproxy.runtime.config.MetastoreEntry;
import dev.wdproxy.runtime.wire.Dialect;
import dev.wdproxy.spi.connect.MetastoreUris;
import dev.wdproxy.spi.operation.HiveVersion;
import java.util.List;
import java.util.Optional;

/** The settings that an open connection depends on. A reload that changes none of them keeps the connections. */
record ConnectionSettings(
        List<MetastoreUris.Address> addresses,
        Dialect dialect,
        Layers layers,
        Optional<HiveVersion> pinnedVersion,
        Optional<Boolean> enforcesAlterConditions) {

    ConnectionSettings(MetastoreEntry metastore, List<MetastoreUris.Address> addresses, Layers layers) {
        this(
                addresses,
                new Dialect(metastore.hive().framed(), metastore.hive().compact()),
                layers,
                metastore.pinnedVersion(),
                metastore.enforcesAlterConditions());
    }

    boolean isSameAs(ConnectionSettings other) {
        return addresses.equals(other.addresses)
                && dialect.equals(other.dialect)
                && layers.isSameAs(other.layers)
                && pinnedVersion.equals(other.pinnedVersion)
                && enforcesAlterConditions.equals(other.enforcesAlterConditions);
    }
}
