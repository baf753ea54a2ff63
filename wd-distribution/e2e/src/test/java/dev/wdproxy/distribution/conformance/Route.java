package dev.wdproxy.distribution.conformance;

import static dev.wdproxy.distribution.conformance.Store.GLUE;
import static dev.wdproxy.distribution.conformance.Store.HIVE2;
import static dev.wdproxy.distribution.conformance.Store.HIVE3;
import static dev.wdproxy.distribution.conformance.Store.HIVE4;

import java.util.List;

/** The way to a metastore: through the wd with that primary, or directly if the primary is null. */
record Route(Store primary, Store owner) {
    /** Each metastore as the primary, and behind a prefix beside another kind. Those of one wd come together. */
    static final List<Route> ALL = List.of(
            new Route(HIVE2, HIVE2),
            new Route(HIVE2, HIVE3),
            new Route(HIVE3, HIVE3),
            new Route(HIVE3, HIVE4),
            new Route(HIVE4, HIVE4),
            new Route(HIVE4, HIVE2),
            new Route(HIVE4, GLUE),
            new Route(GLUE, GLUE));

    static Route direct(Store owner) {
        return new Route(null, owner);
    }

    boolean isDirect() {
        return primary == null;
    }

    boolean isPrefixed() {
        return !isDirect() && primary != owner;
    }

    String prefix() {
        return isPrefixed() ? owner.id() + "_" : "";
    }

    @Override
    public String toString() {
        return owner.id() + (isDirect() ? "-direct" : isPrefixed() ? "-prefixed" : "-primary");
    }
}
