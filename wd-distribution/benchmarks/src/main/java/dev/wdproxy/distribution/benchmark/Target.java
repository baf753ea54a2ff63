package dev.wdproxy.distribution.benchmark;

import java.io.IOException;
import java.nio.file.Path;

/** A way to reach the backend. */
interface Target {
    String name();

    /** Starts whatever stands between client and backend, with its files in the folder. Returns once it listens. */
    Endpoint start(Setup setup, Path folder) throws IOException, InterruptedException;

    /** This target after whatever its documentation offers to make starts faster. */
    default Target withFasterStart() {
        return this;
    }

    /** Whether the target with this name reads calls, and so can serve several metastores. */
    static boolean federates(String name) {
        return name.equals(PackagedWd.NAME) || name.equals(WaggleDance.NAME);
    }
}
