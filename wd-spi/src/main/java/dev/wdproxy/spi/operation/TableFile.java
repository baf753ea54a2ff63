package dev.wdproxy.spi.operation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringTokenizer;

/** Reads the resource files of this package. Each line is a row of words, or a comment. */
final class TableFile {
    private TableFile() {}

    static List<List<String>> rows(String name) {
        try (InputStream in = requireNonNull(TableFile.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.isBlank() && !line.startsWith("#"))
                    .map(TableFile::words)
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** No regular expression: over these files, it would be hot enough to keep the JIT compiler busy during the start. */
    private static List<String> words(String line) {
        List<String> words = new ArrayList<>();
        for (StringTokenizer tokens = new StringTokenizer(line, " "); tokens.hasMoreTokens(); ) {
            words.add(tokens.nextToken());
        }
        return List.copyOf(words);
    }
}
