package dev.wdproxy.spi.connect;

import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.ProxyException;
import dev.wdproxy.spi.operation.HiveVersion;

/**
 * A call assumed one version of Hive, but the server now runs another. The call was not sent, so it is safe to rebuild
 * it and retry. The runtime throws it from {@code proceed}.
 */
public final class VersionChangedException extends ProxyException {
    public VersionChangedException(Metastore metastore, HiveVersion assumed, HiveVersion found) {
        super("metastore '" + metastore.name() + "' has changed from Hive " + assumed + " to " + found + "; try again");
    }

    /** Creates the exception for a server that has the same version but different features. */
    public VersionChangedException(Metastore metastore, Abilities found) {
        super("metastore '" + metastore.name() + "' has changed to another build of Hive " + found + "; try again");
    }
}
