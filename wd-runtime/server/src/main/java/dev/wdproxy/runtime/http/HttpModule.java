package dev.wdproxy.runtime.http;

import com.google.inject.AbstractModule;
import dev.wdproxy.runtime.lifecycle.Part;
import dev.wdproxy.runtime.lifecycle.Step;
import jakarta.inject.Inject;

/** Binds the HTTP server. No class that is bound here may name a type of Jetty's, or Guice would load it. */
public final class HttpModule extends AbstractModule {
    @Override
    protected void configure() {
        bind(AccessCheck.class).asEagerSingleton();
        bind(Endpoints.class).asEagerSingleton();
        bind(RequestDispatcher.class).asEagerSingleton();
        bind(HttpPorts.class).asEagerSingleton();
        Step.HTTP_SERVER.bind(binder()).to(HttpShutdown.class);
        Step.HTTP_PORTS.bind(binder()).to(HttpPorts.class);
    }

    /** Stops the HTTP server, which answers the liveness probe until then. */
    static final class HttpShutdown implements Part {
        private final HttpPorts ports;

        @Inject
        HttpShutdown(HttpPorts ports) {
            this.ports = ports;
        }

        @Override
        public void close() {
            ports.stop();
        }
    }
}
