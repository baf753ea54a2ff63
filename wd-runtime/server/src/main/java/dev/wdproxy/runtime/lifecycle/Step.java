package dev.wdproxy.runtime.lifecycle;

import com.google.inject.Binder;
import com.google.inject.binder.LinkedBindingBuilder;
import com.google.inject.multibindings.MapBinder;

/** The places of the server's parts. They start from top to bottom, and close from bottom to top. */
public enum Step {
    LOGGING,

    /** Opens nothing. It stops the HTTP server after the chain has closed, so that liveness answers to the end. */
    HTTP_SERVER,

    /** The state store, the plugins and the metastores' pools. */
    CHAIN,

    /** The plugins' services. */
    SERVICES,

    /** The watch on the configuration files and on other replicas' changes. */
    CHANGE_WATCHER,

    THRIFT_PORT,

    /** Opens the HTTP ports, and drains their requests. */
    HTTP_PORTS,

    STATUS_POLLER;

    /** Begins the binding of this step's part, in a Guice module. */
    public LinkedBindingBuilder<Part> bind(Binder binder) {
        return MapBinder.newMapBinder(binder, Step.class, Part.class).addBinding(this);
    }
}
