package dev.wdproxy.distribution.harness;

import java.util.List;

/**
 * A real client, as {@link SqlSession} drives it. Each is one file of src/software/engines, which is compiled against
 * the client's own jars and runs in a JVM of its own, on one thread.
 */
public interface Engine {
    /** Leaves the metastore in use, if there is one, for this one. */
    void connect(String metastoreUri) throws Exception;

    /** Returns the statement's rows, with their columns separated by ", ". */
    List<String> run(String statement) throws Exception;
}
