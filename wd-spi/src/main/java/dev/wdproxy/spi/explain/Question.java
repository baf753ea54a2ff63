package dev.wdproxy.spi.explain;

import dev.wdproxy.spi.Caller;
import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.Target;
import java.util.Optional;

/**
 * The name that {@code wd explain} was asked about. The runtime creates it, and it is immutable.
 *
 * @param caller the caller for whom the guards are asked
 * @param asked the object, with the names that a client uses
 * @param place empty if the name is routed nowhere, or if its routing depends on a metastore that is down
 */
public record Question(Caller caller, Target asked, Optional<Place> place) {
    /** The metastore that the router picks for the name, and the object's name in that metastore. */
    public record Place(Metastore metastore, Target own) {}
}
