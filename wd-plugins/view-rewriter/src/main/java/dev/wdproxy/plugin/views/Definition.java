package dev.wdproxy.plugin.views;

import dev.wdproxy.plugin.views.sql.Dialect;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.hive.metastore.api.Table;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a view that can name databases. Engines run the expanded text, and only show the original; Trino alone
 * runs what it has encoded in the original.
 *
 * @param properties those of the table's parameters that say where names lead
 */
record Definition(
        @Nullable String original, @Nullable String expanded, Map<String, String> properties, Dialect dialect) {
    static final String SPARK_CATALOG = "view.catalogAndNamespace.part.0";
    static final String SPARK_DATABASE = "view.catalogAndNamespace.part.1";
    static final String SPARK_2_DATABASE = "view.default.database";

    /** Where Trino keeps the rows of a materialized view. */
    static final String STORAGE_SCHEMA = "storage_schema";

    /** The file that holds an Iceberg view. The table's text is only a copy. */
    static final String ICEBERG_FILE = "metadata_location";

    static Definition of(Table view) {
        Map<String, String> parameters = view.isSetParameters() ? view.getParameters() : Map.of();
        boolean isIceberg = "iceberg-view".equalsIgnoreCase(parameters.get("table_type"));
        Map<String, String> properties = new HashMap<>(parameters);
        properties
                .keySet()
                .retainAll(List.of(SPARK_CATALOG, SPARK_DATABASE, SPARK_2_DATABASE, STORAGE_SCHEMA, ICEBERG_FILE));
        if (!isIceberg) {
            properties.remove(ICEBERG_FILE);
        }
        Dialect dialect = Dialect.HIVE;
        if (isIceberg || hasKey(parameters, "view.catalogAndNamespace.") || parameters.containsKey(SPARK_2_DATABASE)) {
            dialect = Dialect.SPARK;
        } else if (hasKey(parameters, "flink.")) {
            dialect = Dialect.FLINK;
        }
        return new Definition(view.getViewOriginalText(), view.getViewExpandedText(), properties, dialect);
    }

    private static boolean hasKey(Map<String, String> parameters, String prefix) {
        return parameters.keySet().stream().anyMatch(key -> key.startsWith(prefix));
    }

    boolean isIceberg() {
        return properties.containsKey(ICEBERG_FILE);
    }

    /** The text that an engine runs. */
    String text() {
        String first = Objects.requireNonNullElse(original, "");
        return expanded == null || expanded.isBlank() || TrinoView.isEncoded(first) ? first : expanded;
    }

    Namespace defaults() {
        return new Namespace(
                properties.get(SPARK_CATALOG),
                properties.getOrDefault(SPARK_DATABASE, properties.get(SPARK_2_DATABASE)));
    }

    Definition with(
            @Nullable String otherOriginal, @Nullable String otherExpanded, Map<String, String> otherProperties) {
        return new Definition(otherOriginal, otherExpanded, otherProperties, dialect);
    }

    /** As Spark writes back any view that it has read. */
    Definition withExpandedAsOriginal() {
        return with(expanded, expanded, properties);
    }

    Table writeTo(Table view) {
        view.setViewOriginalText(original);
        view.setViewExpandedText(expanded);
        properties.forEach(view::putToParameters);
        return view;
    }
}
