package dev.wdproxy.distribution.benchmark;

import dev.wdproxy.distribution.harness.Installation;
import dev.wdproxy.distribution.harness.Loopback;
import dev.wdproxy.distribution.harness.RunningWd;
import dev.wdproxy.distribution.harness.WdConfig;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** wd from the archive, with all its plugins, renaming fed_sales to sales and back. */
record PackagedWd(String javaOptions) implements Target {
    @Override
    public String name() {
        return "wd";
    }

    @Override
    public Endpoint start(int backendPort, String heap, Path folder) throws IOException, InterruptedException {
        WdConfig config =
                WdConfig.write(folder, "database-resolution: PREFIXED", """
                primary-meta-store:
                  name: primary
                  remote-meta-store-uris: %1$s
                  mapped-databases: []
                federated-meta-stores:
                  - name: fed
                    remote-meta-store-uris: %1$s
                    database-prefix: fed_
                """.formatted(Loopback.thriftUri(backendPort)));
        RunningWd wd = Installation.unpack(folder).serve(config, "-Xmx" + heap, javaOptions);
        return new Endpoint(wd.port(), "fed_" + Catalog.DATABASE, Optional.of(wd.process()));
    }
}
