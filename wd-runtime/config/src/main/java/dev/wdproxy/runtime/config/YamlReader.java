package dev.wdproxy.runtime.config;

import java.io.IOException;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Reads YAML into entries that know their lines. It stops at the node tree, so no tag ever makes an object. */
final class YamlReader {
    // Aliases can make a short file unfold without end.
    private static final int MAX_VALUES = 1_000_000;
    private static final int MAX_DEPTH = 32;

    private final Source source;
    private final boolean literal;
    private int values;

    private YamlReader(Source source, boolean literal) {
        this.source = source;
        this.literal = literal;
    }

    /** The entries of a source. In a literal one, placeholders are left alone. */
    static List<Entry> read(Source source, boolean literal, Problems problems) {
        Location whole = new Location(source.name(), 0);
        SourceText content = SourceText.of(source);
        try (Reader text = new UnicodeReader(content.open())) {
            return content.isEmpty() ? List.of() : new YamlReader(source, literal).documents(text);
        } catch (Mistake e) {
            problems.add(e.at, String.valueOf(e.getMessage()));
        } catch (MarkedYAMLException e) {
            // Not its own message, which quotes the line, and that may hold a secret.
            problems.add(
                    new Location(source.name(), e.getProblemMark().getLine() + 1),
                    "not YAML: " + problemOf(e) + hint(e));
        } catch (YAMLException e) {
            boolean misencoded = e.getCause() instanceof CharacterCodingException;
            problems.add(whole, misencoded ? "not Unicode text; save it as UTF-8" : "not YAML: " + e.getMessage());
        } catch (NoSuchFileException e) {
            problems.add(whole, "no such file");
        } catch (AccessDeniedException e) {
            problems.add(whole, "permission denied");
        } catch (IOException e) {
            problems.add(whole, "cannot be read: " + e.getMessage());
        }
        return List.of();
    }

    /** YAML takes the rest of a value that starts with a star for an alias, and would quote it. */
    private static String problemOf(MarkedYAMLException mistake) {
        boolean isAlias = "while scanning an alias".equals(mistake.getContext())
                || mistake.getProblem().startsWith("found undefined alias");
        return isAlias
                ? "a * begins an alias, and no anchor has this name; put quotes around a value that starts with *"
                : mistake.getProblem();
    }

    private static String hint(MarkedYAMLException mistake) {
        if (mistake.getProblem().startsWith("expected '<document start>'")) {
            return "; if a line '...' stands above this one, move it to the end of the file";
        }
        // It comes with text that is copied from a web page, and looks like any blank.
        boolean hasNoBreakSpace =
                Arrays.stream(mistake.getProblemMark().getBuffer()).anyMatch(c -> c == 0xA0);
        return hasNoBreakSpace ? "; there is a no-break space near here, which YAML does not take for a blank" : "";
    }

    private List<Entry> documents(Reader text) {
        LoaderOptions options = new LoaderOptions();
        options.setMaxAliasesForCollections(MAX_VALUES);
        options.setTagInspector(tag -> true);
        List<Entry> entries = new ArrayList<>();
        for (Node document : new Yaml(options).composeAll(text)) {
            if (document.getTag().equals(Tag.NULL)) {
                continue;
            }
            if (!(document instanceof MappingNode mapping)) {
                throw new Mistake(at(document), "expected lines of 'key: value'");
            }
            if (!entries.isEmpty()) {
                throw new Mistake(at(document), "a second document begins here; remove the '---' above");
            }
            flatten(mapping, List.of(), entries, 0);
        }
        return entries;
    }

    private void flatten(MappingNode mapping, List<Entry.Key> prefix, List<Entry> into, int depth) {
        for (NodeTuple pair : merged(mapping, depth)) {
            List<Entry.Key> path = new ArrayList<>(prefix);
            for (String step : Entry.Key.steps(keyOf(pair))) {
                path.add(new Entry.Key(step, at(pair.getKeyNode())));
            }
            if (pair.getValueNode() instanceof MappingNode inner
                    && !inner.getValue().isEmpty()) {
                flatten(inner, path, into, depth + 1);
            } else {
                into.add(new Entry(path, value(pair.getValueNode(), depth + 1), Entry.Origin.FILE));
            }
        }
    }

    /** The mapping's own pairs, and those from {@code <<} that it does not override. */
    private List<NodeTuple> merged(MappingNode mapping, int depth) {
        count(mapping, depth);
        List<NodeTuple> pairs = new ArrayList<>();
        List<Node> bases = new ArrayList<>();
        Set<String> written = new HashSet<>();
        Set<String> taken = new HashSet<>();
        for (NodeTuple pair : mapping.getValue()) {
            if (pair.getKeyNode().getTag().equals(Tag.MERGE)) {
                bases.addAll(
                        pair.getValueNode() instanceof SequenceNode list
                                ? list.getValue()
                                : List.of(pair.getValueNode()));
            } else if (written.add(keyOf(pair))) {
                taken.add(Entry.Key.normalize(keyOf(pair)));
                pairs.add(pair);
            } else {
                throw new Mistake(at(pair.getKeyNode()), "'" + keyOf(pair) + "' is given twice");
            }
        }
        for (Node base : bases) {
            if (!(base instanceof MappingNode inherited)) {
                throw new Mistake(at(base), "'<<' takes an alias of a mapping");
            }
            merged(inherited, depth + 1).stream()
                    .filter(pair -> taken.add(Entry.Key.normalize(keyOf(pair))))
                    .forEach(pairs::add);
        }
        return pairs;
    }

    private String keyOf(NodeTuple pair) {
        if (pair.getKeyNode() instanceof ScalarNode key) {
            return key.getValue();
        }
        throw new Mistake(at(pair.getKeyNode()), "a key must be plain text");
    }

    private Value value(Node node, int depth) {
        count(node, depth);
        if (node instanceof ScalarNode scalar) {
            return node.getTag().equals(Tag.NULL)
                    ? new Value.Null(!scalar.getValue().isEmpty())
                    : new Value.Text(scalar.getValue(), literal, at(node));
        }
        if (node instanceof SequenceNode list) {
            return new Value.Items(
                    list.getValue().stream().map(item -> value(item, depth + 1)).toList());
        }
        List<Entry> entries = new ArrayList<>();
        flatten((MappingNode) node, List.of(), entries, depth);
        return entries.isEmpty() ? new Value.NoKeys() : new Value.Keys(entries, at(node));
    }

    private void count(Node node, int depth) {
        if (++values > MAX_VALUES || depth > MAX_DEPTH) {
            throw new Mistake(at(node), "more than " + MAX_VALUES + " values or " + MAX_DEPTH + " levels");
        }
    }

    private Location at(Node node) {
        return new Location(source.name(), node.getStartMark().getLine() + 1);
    }

    private static final class Mistake extends RuntimeException {
        final transient Location at;

        Mistake(Location at, String message) {
            super(message);
            this.at = at;
        }
    }
}
