package dev.wdproxy.runtime.admin;

import com.google.inject.AbstractModule;
import dev.wdproxy.runtime.lifecycle.Part;
import dev.wdproxy.runtime.lifecycle.Step;
import jakarta.inject.Inject;

/** Binds the HTTP ports, the admin API and status polling. */
public final class AdminModule extends AbstractModule {
    @Override
    protected void configure() {
        bind(FederationsApi.class).asEagerSingleton();
        bind(HttpPort.class).asEagerSingleton();
        bind(StatusPoller.class).asEagerSingleton();
        Step.HTTP_SERVER.bind(binder()).to(HttpShutdown.class);
        Step.HTTP_PORTS.bind(binder()).to(HttpPort.class);
        Step.STATUS_POLLER.bind(binder()).to(StatusPoller.class);
    }

    /** Stops the HTTP server, which answers the liveness probe until then. */
    static final class HttpShutdown implements Part {
        private final HttpPort http;

        @Inject
        HttpShutdown(HttpPort http) {
            this.http = http;
        }

        @Override
        public void close() {
            http.stop();
        }
    }
}
