package dev.wdproxy.runtime.location;

import dev.wdproxy.spi.Target;
import dev.wdproxy.support.storage.Folder;

/** A database or table, and a folder that may be its own. */
record Owner(Target name, Folder folder) {
    boolean isTable() {
        return name.table() != null;
    }

    int depth() {
        return folder.segments().size();
    }

    /** The same database's table that would have its default folder on the way to one further down. */
    Owner tableToward(Folder below) {
        String segment = below.segments().get(depth());
        return new Owner(
                new Target(name.catalog(), name.database(), Layout.tableIn(segment), true), folder.child(segment));
    }
}
