package dev.wdproxy.distribution.benchmark;

import java.nio.file.Path;
import java.util.Optional;

/** No proxy at all: what the client and the backend cost by themselves. */
final class Direct implements Target {
    static final String NAME = "direct";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Endpoint start(Setup setup, Path folder) {
        return new Endpoint(NAME, setup.tablePort(), Catalog.DATABASE, Optional.empty(), System.nanoTime());
    }
}
