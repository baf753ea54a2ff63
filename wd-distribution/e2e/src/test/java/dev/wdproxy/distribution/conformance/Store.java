package dev.wdproxy.distribution.conformance;

import dev.wdproxy.distribution.harness.HiveRelease;
import java.util.Locale;

/** The metastores that the suite runs on. */
enum Store {
    HIVE2("Hive 2.3", HiveRelease.V2_3),
    HIVE3("Hive 3.1", HiveRelease.V3_1),
    HIVE4("Hive 4.0", HiveRelease.V4_0),
    GLUE("Glue", null);

    final String title;

    /** Null for Glue. */
    final HiveRelease release;

    Store(String title, HiveRelease release) {
        this.title = title;
        this.release = release;
    }

    /** Its name in wd's configuration, from which its prefix is made. */
    String id() {
        return name().toLowerCase(Locale.ROOT);
    }
}
