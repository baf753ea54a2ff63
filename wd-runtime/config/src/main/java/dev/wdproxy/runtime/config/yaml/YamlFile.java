package dev.wdproxy.runtime.config.yaml;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.error.MarkedYAMLException;

/** One YAML text, as entries. Tags are ignored, so none ever makes an object. */
public final class YamlFile {
    static final String NO_ANCHOR = "not YAML: a * begins an alias, and no anchor has this name;"
            + " put quotes around a value that starts with *";

    // Aliases can make a short file expand without end.
    private static final int MAX_VALUES = 1_000_000;
    private static final int MAX_DEPTH = 32;

    private final String name;
    private final boolean literal;
    private final AliasParser parser;
    private List<Entry> entries = List.of();
    private @Nullable Mistake deferred;
    private int values;

    /**
     * Parses a text. In a literal one, placeholders are left alone.
     *
     * @throws Mistake at the first one, since what follows it cannot be trusted
     */
    public YamlFile(String name, String text, boolean literal) throws IOException {
        this.name = name;
        this.literal = literal;
        parser = (AliasParser) AliasParser.FACTORY.createParser(new StringReader(text));
        try (parser) {
            while (parser.nextToken() != null) {
                readDocument();
            }
        } catch (JsonParseException e) {
            throw explain(e);
        }
    }

    public List<Entry> entries() {
        return entries;
    }

    /** Its keys, values and aliases, in the order in which they are written. */
    public List<String> written() {
        return parser.written;
    }

    /** Never passes on Jackson's message, which quotes the line, and that may hold a secret. */
    private Mistake explain(JsonParseException failure) {
        if (failure.getCause() == null) {
            return new Mistake(parser.line(), "a key must be plain text");
        } else if (failure.getCause() instanceof NumberFormatException) {
            return new Mistake(parser.line(), "not YAML: the escape sequence after a \\ is not a character");
        }
        if (!(failure.getCause() instanceof MarkedYAMLException cause)) {
            return new Mistake(0, "not YAML: " + failure.getCause().getMessage());
        }
        // Two of SnakeYAML's messages go on to quote part of a value.
        String problem = cause.getProblem().replaceFirst("(?s)(hexadecimal numbers|tag handle).*", "$1");
        String text = "while scanning an alias".equals(cause.getContext()) ? NO_ANCHOR : "not YAML: " + problem;
        if (problem.startsWith("expected '<document start>'")) {
            text += "; if a line '...' stands above this one, move it to the end of the file";
        } else if (Arrays.stream(cause.getProblemMark().getBuffer()).anyMatch(c -> c == 0xA0)) {
            // It comes with text that is copied from a web page, and looks like any blank.
            text += "; there is a no-break space near here, which YAML does not take for a blank";
        }
        return new Mistake(cause.getProblemMark().getLine() + 1, text);
    }

    private void readDocument() throws IOException {
        int line = parser.line();
        Value document = value(0);
        if (document instanceof Value.Text || document instanceof Value.Items) {
            // Throws if a syntax error follows, which is then the cause.
            parser.nextToken();
            throw new Mistake(line, "expected lines of 'key: value'");
        } else if (!entries.isEmpty() && !(document instanceof Value.Null)) {
            throw new Mistake(line, "a second document begins here; remove the '---' above");
        } else if (deferred != null) {
            throw deferred;
        } else if (document instanceof Value.Keys keys) {
            entries = keys.entries();
        }
    }

    private Value value(int depth) throws IOException {
        Location at = new Location(name, parser.line());
        if (++values > MAX_VALUES || depth > MAX_DEPTH) {
            throw new Mistake(at.line(), "more than " + MAX_VALUES + " values or " + MAX_DEPTH + " levels");
        }
        if (parser.hasToken(JsonToken.START_OBJECT)) {
            return mapping(at, depth);
        } else if (parser.hasToken(JsonToken.START_ARRAY)) {
            List<Value> items = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                items.add(value(depth + 1));
            }
            return new Value.Items(items);
        }
        return parser.hasToken(JsonToken.VALUE_NULL)
                ? new Value.Null(!parser.getText().isEmpty())
                : new Value.Text(parser.getText(), literal, at);
    }

    /** A mapping's own keys, and then those from {@code <<} that it does not override. */
    private Value mapping(Location at, int depth) throws IOException {
        Map<String, List<Entry>> byKey = new LinkedHashMap<>();
        List<Value.Keys> bases = new ArrayList<>();
        while (parser.nextToken() == JsonToken.FIELD_NAME) {
            String key = parser.currentName();
            Location keyAt = new Location(name, parser.line());
            boolean merges = key.equals("<<") && parser.isPlain();
            parser.nextToken();
            Value value = value(depth + 1);
            if (merges) {
                for (Value base : value instanceof Value.Items list ? list.items() : List.of(value)) {
                    if (base instanceof Value.Keys keys) {
                        bases.add(keys);
                    } else if (!(base instanceof Value.NoKeys)) {
                        defer(keyAt, "'<<' takes an alias of a mapping");
                    }
                }
            } else if (byKey.put(key, Entry.of(key, keyAt, value, Entry.Origin.FILE)) != null) {
                defer(keyAt, "'" + key + "' is given twice");
            }
        }
        Set<String> taken =
                new HashSet<>(byKey.keySet().stream().map(Entry.Key::normalize).toList());
        bases.forEach(base -> base.byKey().forEach((key, inherited) -> {
            if (taken.add(Entry.Key.normalize(key))) {
                byKey.put(key, inherited);
            }
        }));
        return byKey.isEmpty() ? new Value.NoKeys() : new Value.Keys(byKey, at);
    }

    /** Until the document has parsed, since a syntax error further on may be the cause. */
    private void defer(Location at, String message) {
        deferred = deferred != null ? deferred : new Mistake(at.line(), message);
    }

    /** The text is not YAML, or not the kind that a configuration is. The message quotes no value. */
    public static final class Mistake extends IOException {
        /** From 1; 0 if it is unknown. */
        public final int line;

        Mistake(int line, String message) {
            super(message);
            this.line = line;
        }
    }
}
