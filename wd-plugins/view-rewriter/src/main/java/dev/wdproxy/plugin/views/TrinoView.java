package dev.wdproxy.plugin.views;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The definition of a Trino or Presto view, plain or materialized: JSON, in base64, in a comment. It is changed by
 * splicing, so that the rest of the JSON stays as it is.
 *
 * @param schema the default for unqualified names
 * @param others every other schema: in Trino's path, and in Presto's base tables, column mappings and storage table
 */
record TrinoView(
        String opening,
        String json,
        Text sql,
        Namespace defaults,
        @Nullable Text schema,
        List<Schema> others) {
    private static final List<String> OPENINGS = List.of("/* Presto View: ", "/* Presto Materialized View: ");
    private static final String CLOSING = " */";
    private static final int MAX_DEPTH = 16;

    /** A string in the JSON, and where it lies, quotes included. */
    record Text(String value, int start, int end) {}

    /** A schema in one of the nested objects, with the catalog that goes with it. */
    record Schema(Text name, @Nullable String catalog, boolean isOnPath) {}

    static boolean isEncoded(String text) {
        return OPENINGS.stream().anyMatch(text::startsWith);
    }

    /** Empty if it is not a definition that Trino could read. */
    static Optional<TrinoView> decode(String text) {
        Optional<String> opening = OPENINGS.stream().filter(text::startsWith).findFirst();
        int end = text.length() - CLOSING.length();
        if (opening.isEmpty() || !text.endsWith(CLOSING) || end < opening.get().length()) {
            return Optional.empty();
        }
        try {
            byte[] bytes =
                    Base64.getDecoder().decode(text.substring(opening.get().length(), end));
            return parse(
                    opening.get(),
                    UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString());
        } catch (IOException | IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    private static Optional<TrinoView> parse(String opening, String json) throws IOException {
        try (JsonParser parser = Json.FACTORY.createParser(json.toCharArray())) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                return Optional.empty();
            }
            List<Schema> others = new ArrayList<>();
            Map<String, Text> fields = readObject(parser, others, 0, false);
            Text sql = fields.get("originalSql");
            Text schema = fields.get("schema");
            Namespace defaults = new Namespace(valueOf(fields.get("catalog")), valueOf(schema));
            return sql == null
                    ? Optional.empty()
                    : Optional.of(new TrinoView(opening, json, sql, defaults, schema, others));
        }
    }

    /** Returns the object's own strings, and collects the schemas of the objects within it. */
    private static Map<String, Text> readObject(JsonParser parser, List<Schema> schemas, int depth, boolean isOnPath)
            throws IOException {
        if (depth > MAX_DEPTH) {
            throw new IOException("nested too deeply");
        }
        Map<String, Text> strings = new HashMap<>();
        for (String field = parser.nextFieldName(); field != null; field = parser.nextFieldName()) {
            int arrays = 0;
            do {
                JsonToken token = parser.nextToken();
                if (token == JsonToken.START_ARRAY || token == JsonToken.END_ARRAY) {
                    arrays += token == JsonToken.START_ARRAY ? 1 : -1;
                } else if (token == JsonToken.START_OBJECT) {
                    readObject(parser, schemas, depth + 1, field.equals("path"));
                } else if (token == JsonToken.VALUE_STRING && arrays == 0) {
                    int start = (int) parser.currentTokenLocation().getCharOffset();
                    String value = parser.getText();
                    strings.put(field, new Text(value, start, (int)
                            parser.currentLocation().getCharOffset()));
                }
            } while (arrays > 0);
        }
        Text schema = strings.getOrDefault("schema", strings.get("schemaName"));
        if (depth > 0 && schema != null) {
            schemas.add(
                    new Schema(schema, valueOf(strings.getOrDefault("catalog", strings.get("catalogName"))), isOnPath));
        }
        return strings;
    }

    private static @Nullable String valueOf(@Nullable Text text) {
        return text == null ? null : text.value();
    }

    /** The encoded definition, with other values for some of its strings. */
    String encode(Map<Text, String> changes) {
        StringBuilder changed = new StringBuilder();
        int copied = 0;
        for (Text text : changes.keySet().stream()
                .sorted(Comparator.comparingInt(Text::start))
                .toList()) {
            String value = changes.getOrDefault(text, text.value());
            if (!value.equals(text.value())) {
                changed.append(json, copied, text.start()).append(jsonString(value));
                copied = text.end();
            }
        }
        return encode(opening, changed.append(json, copied, json.length()).toString());
    }

    /** The least that Trino accepts as a definition, to stand in for one that is damaged. */
    static String minimal(String damaged, String sql) {
        return encode(
                OPENINGS.stream().filter(damaged::startsWith).findFirst().orElseThrow(),
                "{\"originalSql\":" + jsonString(sql) + ",\"columns\":[{\"name\":\"reason\",\"type\":\"varchar\"}]}");
    }

    private static String encode(String opening, String json) {
        return opening + Base64.getEncoder().encodeToString(json.getBytes(UTF_8)) + CLOSING;
    }

    private static String jsonString(String value) {
        return '"' + String.valueOf(JsonStringEncoder.getInstance().quoteAsString(value)) + '"';
    }

    /** Loads Jackson only once a Trino view comes by. */
    private static final class Json {
        static final JsonFactory FACTORY = new JsonFactory();
    }
}
