package dev.wdproxy.testkit.fake.hive;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.MetaException;

/** Partition names such as {@code day=2026-01-01/hour=10%3A00}. */
final class PartitionNames {
    private static final String ESCAPED = "\"#%'*/:=?\\\u007f{[]^";
    private static final Pattern ESCAPE = Pattern.compile("%([0-9A-Fa-f]{2})");

    private PartitionNames() {}

    static String of(List<FieldSchema> keys, List<String> values) throws MetaException {
        if (keys.isEmpty() || keys.size() != values.size()) {
            throw new MetaException("Invalid partition key & values; keys "
                    + keys.stream().map(FieldSchema::getName).toList() + ", values " + values);
        }
        return IntStream.range(0, keys.size())
                .mapToObj(i -> escape(keys.get(i).getName()) + "=" + escape(values.get(i)))
                .collect(Collectors.joining("/"));
    }

    /** Keys and values, in order. What is neither is ignored. */
    static Map<String, String> parse(String name) {
        Map<String, String> spec = new LinkedHashMap<>();
        for (String part : name.split("/", -1)) {
            String[] pair = part.split("=", 2);
            if (pair.length == 2) {
                spec.put(unescape(pair[0]), unescape(pair[1]));
            }
        }
        return spec;
    }

    static String escape(String text) {
        if (text.isEmpty()) {
            return "__HIVE_DEFAULT_PARTITION__";
        }
        return text.codePoints()
                .mapToObj(c -> c < ' ' || ESCAPED.indexOf(c) >= 0 ? "%%%02X".formatted(c) : Character.toString(c))
                .collect(Collectors.joining());
    }

    private static String unescape(String text) {
        return ESCAPE.matcher(text)
                .replaceAll(code -> Matcher.quoteReplacement(Character.toString(Integer.parseInt(code.group(1), 16))));
    }
}
