package dev.wdproxy.distribution.harness;

import java.io.IOException;
import java.util.List;

/** The releases of Hive whose metastore the harness can run. */
public enum HiveRelease {
    // No archive in Maven Central has the 2.3 schema in one piece.
    V2_3(
            "2.3.10",
            "hive-schema-1.2.0 upgrade-1.2.0-to-2.0.0 upgrade-2.0.0-to-2.1.0 upgrade-2.1.0-to-2.2.0"
                    + " upgrade-2.2.0-to-2.3.0"),
    V3_1("3.1.3", "hive-schema-3.1.0"),
    V4_0("4.0.1", "hive-schema-4.0.0");

    static final Software SCHEMA = new Software("hive-schema");

    private final String version;
    private final String schemaScripts;

    HiveRelease(String version, String schemaScripts) {
        this.version = version;
        this.schemaScripts = schemaScripts;
    }

    /** The metastore server and its client. */
    public Software software() {
        return new Software("hive-" + version);
    }

    /** Downloads now what starting a metastore would otherwise download. */
    public void fetch() throws IOException, InterruptedException {
        software().classPath();
        SCHEMA.classPath();
    }

    String version() {
        return version;
    }

    List<String> schemaScripts() {
        return List.of(schemaScripts.split(" "));
    }

    @Override
    public String toString() {
        return "Hive " + version;
    }
}
