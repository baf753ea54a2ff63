package dev.wdproxy.support.storage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A normalised storage location. A location is a Hadoop path, not a URI: {@code %2F} in it is three characters of a
 * folder's name. Immutable; no method throws.
 *
 * @param scheme {@code s3} for {@code s3a} too, and so on; empty if the location has none
 * @param authority the bucket or host, without credentials or a default port; empty if the location has none
 */
public record Folder(String scheme, String authority, List<String> segments) {
    private static final Pattern LOCATION = Pattern.compile("(?s)(?:([^:/]*):)?(?://([^/]*))?(.*)");
    private static final Pattern PLAIN_LOCAL = Pattern.compile("(?is)file:(?://)?/(?!/).*");
    private static final Pattern PLAIN_REMOTE = Pattern.compile("(?s)[^:/]+://[^/]+(.*?)/?");
    private static final Pattern UNCLEAR_SEGMENT = Pattern.compile("/\\.{0,2}(?:/|\\z)");
    private static final Pattern PORT = Pattern.compile(":\\d*\\z");
    private static final Map<String, String> SAME_STORAGE = Map.of(
            "s3a", "s3",
            "s3n", "s3",
            "webhdfs", "hdfs",
            "swebhdfs", "hdfs",
            "abfss", "abfs",
            "wasb", "abfs",
            "wasbs", "abfs");

    public Folder {
        segments = List.copyOf(segments);
    }

    /**
     * The folder as Hadoop, and so a metastore, reads it: without {@code .}, {@code ..} and doubled slashes. Use it to
     * find the folders to protect. Empty for a relative path, which depends on the working directory.
     */
    public static Optional<Folder> parse(@Nullable String location) {
        Matcher parts = LOCATION.matcher(location == null ? "" : location);
        if (!parts.matches()) {
            return Optional.empty();
        }
        String written = parts.group(1) == null ? "" : parts.group(1).toLowerCase(Locale.ROOT);
        String scheme = SAME_STORAGE.getOrDefault(written, written);
        String authority = parts.group(2) == null ? "" : authorityOf(scheme, parts.group(2));
        if (parts.group(2) == null && !parts.group(3).startsWith("/")) {
            return Optional.empty();
        }
        List<String> segments = new ArrayList<>();
        for (String segment : parts.group(3).split("/", -1)) {
            if (segment.equals("..")) {
                if (!segments.isEmpty()) {
                    segments.remove(segments.size() - 1);
                }
            } else if (!segment.isEmpty() && !segment.equals(".")) {
                segments.add(segment);
            }
        }
        return Optional.of(new Folder(scheme, authority, segments));
    }

    private static String authorityOf(String scheme, String written) {
        String authority = written.toLowerCase(Locale.ROOT);
        return switch (scheme) {
            case "file" -> "";
            // What stands before the @ is the container.
            case "abfs" -> authority.replace(".blob.", ".dfs.");
            default ->
                authority.substring(authority.lastIndexOf('@') + 1).replaceFirst("\\.?(?::(?:8020|9820)?)?\\z", "");
        };
    }

    /**
     * The folder that wd itself would touch, with the links of a {@code file:} path resolved on wd's machine. Empty for a
     * location that engines would not all read in the same way, such as one without a scheme, or a key with {@code ..}.
     */
    public static Optional<Folder> resolve(@Nullable String location) {
        return parse(location).flatMap(folder -> {
            String text = String.valueOf(location);
            if (folder.isLocal()) {
                return PLAIN_LOCAL.matcher(text).matches() ? folder.withoutLinks() : Optional.empty();
            }
            Matcher plain = PLAIN_REMOTE.matcher(text);
            // Hadoop takes these out of a key, and Trino does not.
            return plain.matches() && !UNCLEAR_SEGMENT.matcher(plain.group(1)).find()
                    ? Optional.of(folder)
                    : Optional.empty();
        });
    }

    /** The {@link #resolve resolved} folder, if it is one of a plugin's {@code locations} or lies in one. */
    public static Optional<Folder> resolveWithin(Collection<String> locations, @Nullable String location) {
        // The locations are resolved each time, since one may not exist yet when wd starts.
        return resolve(location)
                .filter(folder -> locations.stream()
                        .flatMap(root -> resolve(root).stream())
                        .anyMatch(root -> root.contains(folder)));
    }

    private Optional<Folder> withoutLinks() {
        try {
            Path path = Path.of(path());
            Path existing = path;
            while (!Files.exists(existing, LinkOption.NOFOLLOW_LINKS) && existing.getParent() != null) {
                existing = existing.getParent();
            }
            return parse("file:" + existing.toRealPath().resolve(existing.relativize(path)));
        } catch (IOException | InvalidPathException unresolvable) {
            return Optional.empty();
        }
    }

    public boolean isLocal() {
        return scheme.equals("file");
    }

    /** Whether the other is certainly this folder, or lies in it. */
    public boolean contains(Folder other) {
        return scheme.equals(other.scheme) && authority.equals(other.authority) && startsPathOf(other);
    }

    /** Whether the other certainly lies in this folder, and is not this folder. */
    public boolean isAbove(Folder other) {
        return contains(other) && !equals(other);
    }

    /** As {@link #contains}, but a missing scheme or authority matches any, and ports are ignored. */
    public boolean mayContain(Folder other) {
        return startsPathOf(other)
                && (scheme.isEmpty() || other.scheme.isEmpty() || scheme.equals(other.scheme))
                && (authority.isEmpty() || other.authority.isEmpty() || host().equals(other.host()));
    }

    private String host() {
        return PORT.matcher(authority).replaceFirst("");
    }

    private boolean startsPathOf(Folder other) {
        return other.segments.size() >= segments.size()
                && other.segments.subList(0, segments.size()).equals(segments);
    }

    /** The root is its own parent. */
    public Folder parent() {
        return new Folder(scheme, authority, segments.subList(0, Math.max(0, segments.size() - 1)));
    }

    /** The folder of that name in this one. The name has no slash. */
    public Folder child(String name) {
        List<String> longer = new ArrayList<>(segments);
        longer.add(name);
        return new Folder(scheme, authority, longer);
    }

    /** The path alone, such as {@code /warehouse/sales.db}. */
    public String path() {
        return "/" + String.join("/", segments);
    }

    @Override
    public String toString() {
        return (scheme.isEmpty() ? "" : scheme + ":") + (authority.isEmpty() ? "" : "//" + authority) + path();
    }
}
