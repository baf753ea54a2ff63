package dev.wdproxy.spi.operation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.regex.Pattern;

/** Reads the resource files of this package. Each line is a row of words, or a comment. */
final class TableFile {
    private static final Pattern BLANKS = Pattern.compile(" +");

    private TableFile() {}

    static List<List<String>> rows(String name) {
        try (InputStream in = requireNonNull(TableFile.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.isBlank() && !line.startsWith("#"))
                    .map(line -> List.of(BLANKS.split(line, 0)))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
