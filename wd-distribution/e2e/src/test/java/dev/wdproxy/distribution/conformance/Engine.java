package dev.wdproxy.distribution.conformance;

import static dev.wdproxy.distribution.conformance.Store.HIVE2;
import static dev.wdproxy.distribution.conformance.Store.HIVE3;
import static dev.wdproxy.distribution.conformance.Store.HIVE4;

import dev.wdproxy.distribution.conformance.Script.Kind;
import java.util.Locale;

/** The engines under test, the slowest first. Each has a script, a metastore of its own generation, and a second reader. */
enum Engine {
    SPARK_4("Spark 4.1", "spark.sql", Client.SPARK_4, HIVE4, Client.SPARK_3),
    SPARK_3("Spark 3.5", "spark.sql", Client.SPARK_3, HIVE2, Client.HIVE_4),
    HIVE_4("Hive 4.0", "hive.sql", Client.HIVE_4, HIVE4, Client.SPARK_3),
    HIVE_2("Hive 2.3", "hive.sql", Client.HIVE_2, HIVE2, Client.DELTA_4_ON_HIVE4),
    DELTA("Delta", "delta.sql", Client.DELTA, HIVE2, Client.DELTA_4_ON_HIVE4),
    TRINO("Trino", "trino.sql", Client.TRINO, HIVE3, Client.HIVE_4),
    ICEBERG("Iceberg", "iceberg.sql", Client.ICEBERG, HIVE2, Client.ICEBERG_ON_HIVE4);

    final String title;
    final String script;
    final Client client;
    final Store home;
    final Client otherReader;

    Engine(String title, String script, Client client, Store home, Client otherReader) {
        this.title = title;
        this.script = script;
        this.client = client;
        this.home = home;
        this.otherReader = otherReader;
    }

    /** Who reads this engine's work directly on a metastore, with the client of that metastore's release. */
    Client directReader(Store owner, Kind query) {
        if (this == TRINO && query == Kind.OWN) {
            return Client.TRINO;
        }
        return Client.valueOf((this == ICEBERG ? "ICEBERG_ON_" : "DELTA_4_ON_") + owner.name());
    }

    @Override
    public String toString() {
        return title.toLowerCase(Locale.ROOT).replace(' ', '-');
    }
}
