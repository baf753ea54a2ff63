package dev.wdproxy.runtime.message;

import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.connect.Abilities;
import dev.wdproxy.spi.connect.Feature;
import dev.wdproxy.spi.connect.VersionChangedException;
import dev.wdproxy.spi.operation.HiveVersion;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The kind of server that a call was translated for.
 *
 * @param features null if only the version matters
 * @param defaultCatalog null if only the version matters
 */
public record AssumedServer(
        HiveVersion version,
        @Nullable Set<Feature> features,
        @Nullable String defaultCatalog) {
    public boolean matches(Abilities found) {
        return version == found.version()
                && (features == null || features.equals(found.features()))
                && (defaultCatalog == null || defaultCatalog.equals(found.defaultCatalog()));
    }

    public void require(Metastore metastore, Abilities found) throws VersionChangedException {
        if (version != found.version()) {
            throw new VersionChangedException(metastore, version, found.version());
        }
        if (!matches(found)) {
            throw new VersionChangedException(metastore, found);
        }
    }
}
