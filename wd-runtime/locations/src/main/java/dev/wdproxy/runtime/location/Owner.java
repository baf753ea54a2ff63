package dev.wdproxy.runtime.location;

import dev.wdproxy.spi.Target;
import dev.wdproxy.support.storage.Folder;

/** A database or table, and a folder that it may own. */
record Owner(Target name, Folder folder) {
    boolean isTable() {
        return name.table() != null;
    }

    int depth() {
        return folder.segments().size();
    }

    /** The table of this database whose default folder would contain {@code below}, judging by the path alone. */
    Owner impliedTable(Folder below) {
        String segment = below.segments().get(depth());
        return new Owner(
                new Target(name.catalog(), name.database(), Layout.tableNameOf(segment), true), folder.child(segment));
    }
}
