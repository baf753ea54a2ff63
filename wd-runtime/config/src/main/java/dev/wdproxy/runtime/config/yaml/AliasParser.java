package dev.wdproxy.runtime.config.yaml;

import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.IOContext;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLParser;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.CollectionEndEvent;
import org.yaml.snakeyaml.events.CollectionStartEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.events.ScalarEvent;

/**
 * Jackson's YAML parser, with each alias replaced by what its anchor marks, and every scalar but null left as text.
 * Jackson's own {@code YAMLAnchorReplayingParser} loses an alias within an anchor, and refuses {@code <<: [*a, *b]}.
 */
final class AliasParser extends YAMLParser {
    static final YAMLFactory FACTORY = new YAMLFactory() {
        @Override
        protected YAMLParser _createParser(Reader reader, IOContext context) {
            return new AliasParser(context, reader);
        }
    };

    /** The scalars and aliases as they are written. */
    final List<String> written = new ArrayList<>();

    private final List<Event> events = new ArrayList<>();
    private final Map<String, Integer> anchors = new HashMap<>();

    // While an alias is replayed: the next of the events, and how many collections are open.
    private int next;
    private int open;

    private AliasParser(IOContext context, Reader reader) {
        super(context, 0, 0, null, null, reader);
    }

    @Override
    protected Event getEvent() throws IOException {
        Event event = open > 0 ? events.get(next++) : super.getEvent();
        if (event instanceof AliasEvent alias) {
            next = anchors.getOrDefault(alias.getAnchor(), -1);
            if (next < 0) {
                throw new YamlFile.Mistake(alias.getStartMark().getLine() + 1, YamlFile.NO_ANCHOR);
            }
            written.add("*" + alias.getAnchor());
            event = events.get(next++);
            open = event instanceof CollectionStartEvent ? 1 : 0;
        } else if (open > 0) {
            open += event instanceof CollectionStartEvent ? 1 : event instanceof CollectionEndEvent ? -1 : 0;
        } else if (event instanceof NodeEvent node) {
            anchors.put(node.getAnchor(), events.size());
            written.add(node instanceof ScalarEvent scalar ? scalar.getValue() : "");
        }
        events.add(event);
        return event;
    }

    /** Only a key's type can say whether {@code no} is a flag, or {@code 007} a number. */
    @Override
    protected JsonToken _decodeScalar(ScalarEvent scalar) {
        _textValue = scalar.getValue();
        boolean isNull = "tag:yaml.org,2002:null".equals(scalar.getTag())
                || (isPlain() && List.of("", "~", "null", "Null", "NULL").contains(_textValue));
        return isNull ? JsonToken.VALUE_NULL : JsonToken.VALUE_STRING;
    }

    /** Whether the current key or value has neither quotes nor a tag. */
    boolean isPlain() {
        return _lastEvent instanceof ScalarEvent scalar && scalar.getImplicit().canOmitTagInPlainScalar();
    }

    int line() {
        return currentTokenLocation().getLineNr();
    }
}
