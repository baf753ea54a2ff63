package dev.wdproxy.runtime.location;

import dev.wdproxy.spi.Metastore;
import java.util.List;

/**
 * A metastore, as the location check sees it in one chain.
 *
 * @param entries those of the federation that name its servers; a caller may write what any of them allows
 * @param isRestricted whether a guard may keep some caller from writing something there
 */
record Site(List<Metastore> entries, boolean isRestricted, KnownFolders known) {
    String name() {
        return entries.get(0).name();
    }

    FolderIndex index() {
        return known.index;
    }

    Scan scan() {
        return known.scan;
    }
}
