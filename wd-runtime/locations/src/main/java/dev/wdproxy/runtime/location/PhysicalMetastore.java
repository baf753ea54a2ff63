package dev.wdproxy.runtime.location;

import dev.wdproxy.spi.Metastore;
import java.util.List;

/**
 * One physical metastore, as the location check of one chain sees it.
 *
 * @param entries the configured metastores that have its URIs; a caller may write what any of them allows
 * @param isRestricted true if a guard may refuse some caller some write there
 */
record PhysicalMetastore(List<Metastore> entries, boolean isRestricted, KnownFolders known) {
    String name() {
        return entries.get(0).name();
    }

    FolderIndex index() {
        return known.index;
    }

    FolderScanner scanner() {
        return known.scanner;
    }
}
