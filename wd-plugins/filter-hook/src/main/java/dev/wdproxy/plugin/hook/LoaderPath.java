package dev.wdproxy.plugin.hook;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import dev.wdproxy.spi.naming.Names;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLDecoder;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Spring Boot's {@code loader.path}: jars and folders, with commas between them.
 *
 * @param roots each jar, and each folder followed by the jars under it
 * @param missing the entries that do not exist, which Spring Boot passes over too
 */
record LoaderPath(List<Path> roots, List<Path> missing) {
    /** Reads it as Spring Boot does: from a system property or else the environment, relative to {@code loader.home}. */
    static LoaderPath of(UnaryOperator<@Nullable String> properties, UnaryOperator<@Nullable String> environment) {
        String path = firstOf(properties.apply("loader.path"), environment.apply("LOADER_PATH"));
        String home = firstOf(properties.apply("loader.home"), environment.apply("LOADER_HOME"));
        return parse(path, Path.of(home));
    }

    private static String firstOf(@Nullable String property, @Nullable String variable) {
        return property != null ? property : Objects.requireNonNullElse(variable, "");
    }

    static LoaderPath parse(String text, Path home) {
        List<Path> roots = new ArrayList<>();
        List<Path> missing = new ArrayList<>();
        for (String entry : Splitter.on(',').trimResults().omitEmptyStrings().split(text)) {
            try {
                Path path = home.resolve(pathOf(entry)).toAbsolutePath().normalize();
                if (Files.isDirectory(path)) {
                    roots.add(path);
                    roots.addAll(archivesUnder(path));
                } else if (Files.exists(path)) {
                    roots.add(path);
                } else {
                    missing.add(path);
                }
            } catch (IOException | UncheckedIOException | IllegalArgumentException e) {
                throw new UnusableHookException("loader.path's " + Names.quoted(entry) + " cannot be read", e);
            }
        }
        return new LoaderPath(List.copyOf(roots), List.copyOf(missing));
    }

    private static String pathOf(String entry) {
        if (entry.contains("!/")) {
            throw new UnusableHookException(
                    "loader.path's " + Names.quoted(entry) + " lies inside an archive; unpack it, and name the folder");
        }
        String path = entry.startsWith("file:")
                ? URLDecoder.decode(entry.substring("file:".length()).replace("+", "%2B"), UTF_8)
                : entry;
        return path.replaceFirst("(^|/)\\*$", "$1");
    }

    private static List<Path> archivesUnder(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
            return files.filter(Files::isRegularFile)
                    .filter(file -> file.getFileName().toString().matches("(?i).*\\.(jar|zip)"))
                    .sorted()
                    .toList();
        }
    }

    /** Where a class was looked for, to end a sentence with. */
    String describe() {
        String found = roots.isEmpty() && missing.isEmpty() ? ", which is not set" : " " + roots;
        return "the plugin's folder or on loader.path" + found + (missing.isEmpty() ? "" : "; there is no " + missing);
    }
}
