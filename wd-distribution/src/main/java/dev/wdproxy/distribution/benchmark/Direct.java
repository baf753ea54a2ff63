package dev.wdproxy.distribution.benchmark;

import java.nio.file.Path;
import java.util.Optional;

/** No proxy at all: what the client and the backend cost by themselves. */
final class Direct implements Target {
    @Override
    public String name() {
        return "direct";
    }

    @Override
    public Endpoint start(int backendPort, String heap, Path folder) {
        return new Endpoint(backendPort, Catalog.DATABASE, Optional.empty());
    }
}
