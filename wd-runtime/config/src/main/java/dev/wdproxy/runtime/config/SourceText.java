package dev.wdproxy.runtime.config;

import com.google.common.base.Splitter;
import com.google.common.io.CharStreams;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** A source as it was at one moment, so that what was judged is what gets applied. */
public final class SourceText implements Source {
    private static final int MAX_SIZE = 16 * 1024 * 1024;
    private static final Pattern END_MARK = Pattern.compile("\\.\\.\\.(\\s+#.*|\\s*)");
    private static final Splitter WORDS = Splitter.onPattern("[\\s,]+").omitEmptyStrings();

    private final Source source;
    private final byte[] content;
    private final @Nullable IOException failure;

    private SourceText(Source source, byte[] content, @Nullable IOException failure) {
        this.source = source;
        this.content = content;
        this.failure = failure;
    }

    /** A failure to read it is kept, and thrown by {@link #open}. */
    public static SourceText of(Source source) {
        if (source instanceof SourceText text) {
            return text;
        }
        try (InputStream in = source.open()) {
            byte[] content = in.readNBytes(MAX_SIZE + 1);
            if (content.length > MAX_SIZE) {
                throw new IOException("it is larger than 16MB");
            }
            return new SourceText(source, content, null);
        } catch (IOException e) {
            return new SourceText(source, new byte[0], e);
        }
    }

    /** What it was read from. */
    public Source source() {
        return source;
    }

    @Override
    public String name() {
        return source.name();
    }

    @Override
    public InputStream open() throws IOException {
        if (failure != null) {
            throw failure;
        }
        return new ByteArrayInputStream(content);
    }

    public boolean isSameAs(SourceText other) {
        return Arrays.equals(content, other.content);
    }

    /**
     * Whether it is known not to be cut short: it is a program's text, or has YAML's mark for the end of a document with
     * only blanks and comments after it. Like the rest below, this is for a text that has been read as YAML.
     */
    public boolean isWhole() {
        return source instanceof Source.Text
                || significantLines()
                        .reduce((earlier, later) -> later)
                        .filter(END_MARK.asMatchPredicate())
                        .isPresent();
    }

    /** Whether there is nothing but the mark, which SnakeYAML takes for a mistake. */
    boolean isEmpty() {
        try {
            return significantLines().allMatch(END_MARK.asMatchPredicate());
        } catch (UncheckedIOException reportedWhenItIsParsed) {
            return false;
        }
    }

    private Stream<String> significantLines() {
        return text().lines()
                .filter(line -> !line.isBlank() && !line.stripLeading().startsWith("#"));
    }

    /** Whether its keys and values all stand in an earlier text, in this order. Layout and comments do not count. */
    public boolean addsNothingTo(SourceText earlier) {
        List<String> words = words();
        boolean mayEndInsideAWord = !text().endsWith("\n");
        int found = 0;
        for (String word : earlier.words()) {
            if (found < words.size()
                    && ((mayEndInsideAWord && found == words.size() - 1)
                            ? word.startsWith(words.get(found))
                            : word.equals(words.get(found)))) {
                found++;
            }
        }
        return found == words.size();
    }

    private List<String> words() {
        List<String> words = new ArrayList<>();
        for (Event event : new Yaml().parse(new StringReader(isEmpty() ? "" : text()))) {
            if (event instanceof ScalarEvent scalar) {
                WORDS.split(scalar.getValue()).forEach(words::add);
            } else if (event instanceof AliasEvent alias) {
                words.add("*" + alias.getAnchor());
            }
        }
        return words;
    }

    private String text() {
        try (Reader reader = new UnicodeReader(open())) {
            return CharStreams.toString(reader);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
