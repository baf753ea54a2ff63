package dev.wdproxy.runtime.config;

import com.google.common.base.Splitter;
import com.google.common.io.CharStreams;
import dev.wdproxy.runtime.config.yaml.Entry;
import dev.wdproxy.runtime.config.yaml.Location;
import dev.wdproxy.runtime.config.yaml.YamlFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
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
     * Whether it is known not to be truncated: it came from a program and not a file, or its last line, apart from blanks
     * and comments, is YAML's end-of-document mark. Call it only on a text that has parsed.
     */
    public boolean isWhole() {
        return source instanceof Source.Text
                || significantLines(text())
                        .reduce((earlier, later) -> later)
                        .filter(END_MARK.asMatchPredicate())
                        .isPresent();
    }

    /** Its entries; none if it has a mistake, which is then reported. In a literal one, placeholders are left alone. */
    List<Entry> entries(boolean literal, Problems problems) {
        Location whole = new Location(name(), 0);
        try {
            return parse(literal).entries();
        } catch (YamlFile.Mistake e) {
            problems.add(new Location(name(), e.line), String.valueOf(e.getMessage()));
        } catch (CharacterCodingException e) {
            problems.add(whole, "not Unicode text; save it as UTF-8");
        } catch (NoSuchFileException e) {
            problems.add(whole, "no such file");
        } catch (AccessDeniedException e) {
            problems.add(whole, "permission denied");
        } catch (IOException e) {
            problems.add(whole, "cannot be read: " + e.getMessage());
        }
        return List.of();
    }

    private YamlFile parse(boolean literal) throws IOException {
        String text = decode();
        // The parser takes the mark with nothing before it for a mistake.
        return new YamlFile(name(), significantLines(text).allMatch(END_MARK.asMatchPredicate()) ? "" : text, literal);
    }

    private static Stream<String> significantLines(String text) {
        return text.lines()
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
        try {
            return parse(true).written().stream().flatMap(WORDS::splitToStream).toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String text() {
        try {
            return decode();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String decode() throws IOException {
        try (Reader reader = new UnicodeReader(open())) {
            return CharStreams.toString(reader);
        }
    }
}
