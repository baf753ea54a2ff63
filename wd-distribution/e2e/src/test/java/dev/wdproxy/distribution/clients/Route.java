package dev.wdproxy.distribution.clients;

import static dev.wdproxy.distribution.harness.HiveRelease.V2_3;
import static dev.wdproxy.distribution.harness.HiveRelease.V3_1;
import static dev.wdproxy.distribution.harness.HiveRelease.V4_0;

import dev.wdproxy.distribution.harness.HiveRelease;
import java.util.Arrays;
import java.util.stream.Stream;

/** The way to a metastore: through the wd with that primary, to the owner. */
record Route(HiveRelease primary, HiveRelease owner) {
    static Stream<Route> through(HiveRelease primary) {
        return Arrays.stream(HiveRelease.values()).map(owner -> new Route(primary, owner));
    }

    /** Each release once as the primary and once behind a prefix. Those of one wd come together. */
    static Stream<Route> eachRole() {
        return Stream.of(
                new Route(V2_3, V2_3),
                new Route(V2_3, V3_1),
                new Route(V3_1, V3_1),
                new Route(V3_1, V4_0),
                new Route(V4_0, V2_3),
                new Route(V4_0, V4_0));
    }

    /** Each release once behind a prefix. */
    static Stream<Route> prefixed() {
        return eachRole().filter(Route::isPrefixed);
    }

    boolean isPrefixed() {
        return primary != owner;
    }

    /** What a client of wd calls one of the owner's databases. */
    String name(String ownName) {
        return isPrefixed() ? Estate.name(owner) + "_" + ownName : ownName;
    }

    @Override
    public String toString() {
        return isPrefixed() ? owner + " behind a prefix, beside a primary on " + primary : owner + " as the primary";
    }
}
