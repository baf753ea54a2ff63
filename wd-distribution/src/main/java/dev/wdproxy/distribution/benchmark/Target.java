package dev.wdproxy.distribution.benchmark;

import java.io.IOException;
import java.nio.file.Path;

/** A way to reach the backend. */
interface Target {
    String name();

    /** Starts whatever stands between client and backend, with that -Xmx and with its files in the folder. */
    Endpoint start(int backendPort, String heap, Path folder) throws IOException, InterruptedException;
}
