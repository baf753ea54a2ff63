package dev.wdproxy.runtime.state;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.hash.HashCode;
import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import com.google.common.hash.HashingOutputStream;
import com.google.common.io.MoreFiles;
import dev.wdproxy.runtime.config.ConfigurationException;
import dev.wdproxy.spi.state.StateBackend;
import dev.wdproxy.spi.state.StateStore;
import dev.wdproxy.spi.state.UnconfirmedChangeException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.AccessMode;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The state store as one JSON file. A change writes a whole new file, forces it to disk and renames it over the old
 * one, so a crash at any moment leaves one or the other.
 */
public final class StateFile implements StateBackend {
    static final int FORMAT = 1;

    /**
     * A file lock keeps out other processes, but not other threads. This lock is fair, so a long series of changes,
     * such as deleting expired tokens, does not starve other writers.
     */
    private static final Lock IN_PROCESS = new ReentrantLock(true);

    private static final HashFunction HASH = Hashing.murmur3_128();

    private final Path directory;
    private final Path file;
    private volatile @Nullable Contents contents;

    /**
     * What the file holds. It is sorted and immutable, so it is written and handed out without a copy.
     *
     * @param hash of the file's bytes, which are parsed again only if another process has changed them
     */
    private record Contents(ImmutableSortedMap<String, ImmutableSortedMap<String, String>> namespaces, HashCode hash) {
        ImmutableSortedMap<String, String> of(String namespace) {
            return Objects.requireNonNullElse(namespaces.get(namespace), ImmutableSortedMap.of());
        }
    }

    public StateFile(Path directory) {
        this.directory = directory;
        file = directory.resolve("state.json");
    }

    /** One namespace of the store. Throws {@link ConfigurationException} if the file is unreadable or damaged. */
    @Override
    public StateStore namespace(String name) {
        try {
            if (contents == null) {
                readIfChanged();
            }
        } catch (IOException e) {
            throw new ConfigurationException(file + ": " + e.getMessage());
        }
        return new Namespace(name);
    }

    /** Does nothing: the file is read on first use, and is not watched. */
    @Override
    public void open() {}

    @Override
    public void close() {}

    @Override
    public void requireWritable() throws IOException {
        try {
            Files.createDirectories(directory);
            Files.delete(Files.createTempFile(directory, "probe", null));
        } catch (IOException e) {
            throw new IOException("state-dir " + directory + " is not writable: " + e, e);
        }
    }

    Path path() {
        return file;
    }

    /** Unlike {@link Files#exists}, this tells a missing file from a folder that this user may not enter. */
    boolean exists() throws IOException {
        try {
            file.getFileSystem().provider().checkAccess(file, AccessMode.READ);
            return true;
        } catch (AccessDeniedException e) {
            throw new IOException("permission denied; run this as wd's user", e);
        } catch (FileSystemException absent) {
            return false;
        }
    }

    Map<String, Map<String, String>> read() throws IOException {
        return Map.copyOf(readIfChanged().namespaces());
    }

    private Contents readIfChanged() throws IOException {
        IN_PROCESS.lock();
        try {
            Contents now = contents;
            if (!exists()) {
                now = new Contents(ImmutableSortedMap.of(), HashCode.fromInt(0));
            } else if (now == null || !MoreFiles.asByteSource(file).hash(HASH).equals(now.hash())) {
                now = parse(Files.readAllBytes(file));
            }
            contents = now;
            return now;
        } finally {
            IN_PROCESS.unlock();
        }
    }

    private static Contents parse(byte[] bytes) throws IOException {
        JsonNode root;
        try {
            root = Json.MAPPER.readTree(bytes);
        } catch (JsonProcessingException e) {
            throw new IOException(
                    "the state store is damaged at line " + e.getLocation().getLineNr(), e);
        }
        if (!root.path("format").isInt() || !root.path("namespaces").isObject()) {
            throw new IOException("this is not a state store of wd's");
        }
        if (root.get("format").intValue() != FORMAT) {
            throw new IOException("the state store has format " + root.get("format") + ", and this wd reads " + FORMAT);
        }
        ImmutableSortedMap.Builder<String, ImmutableSortedMap<String, String>> all = ImmutableSortedMap.naturalOrder();
        for (Map.Entry<String, JsonNode> namespace : root.get("namespaces").properties()) {
            ImmutableSortedMap.Builder<String, String> entries = ImmutableSortedMap.naturalOrder();
            namespace
                    .getValue()
                    .properties()
                    .forEach(entry ->
                            entries.put(entry.getKey(), entry.getValue().asText()));
            all.put(namespace.getKey(), entries.buildOrThrow());
        }
        return new Contents(all.buildOrThrow(), HASH.hashBytes(bytes));
    }

    private boolean change(String namespace, String key, @Nullable String expected, @Nullable String value)
            throws IOException {
        Files.createDirectories(directory);
        IN_PROCESS.lock();
        try (FileChannel lock = FileChannel.open(directory.resolve("state.lock"), CREATE, WRITE)) {
            lock.lock();
            Contents before = readIfChanged();
            ImmutableSortedMap<String, String> entries = before.of(namespace);
            boolean matches = Objects.equals(entries.get(key), expected);
            if (matches && !Objects.equals(expected, value)) {
                contents = write(with(before.namespaces(), namespace, with(entries, key, value)));
            } else if (matches) {
                requireWritable();
            }
            return matches;
        } finally {
            IN_PROCESS.unlock();
        }
    }

    private static <V> ImmutableSortedMap<String, V> with(
            ImmutableSortedMap<String, V> map, String key, @Nullable V value) {
        ImmutableSortedMap.Builder<String, V> changed = ImmutableSortedMap.naturalOrder();
        changed.putAll(map.headMap(key, false));
        if (value != null) {
            changed.put(key, value);
        }
        return changed.putAll(map.tailMap(key, false)).buildOrThrow();
    }

    private static HashCode print(Map<String, ImmutableSortedMap<String, String>> all, OutputStream to)
            throws IOException {
        HashingOutputStream out = new HashingOutputStream(HASH, to);
        try (JsonGenerator json = Json.MAPPER.createGenerator(out)) {
            json.disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET).useDefaultPrettyPrinter();
            json.writeStartObject();
            json.writeNumberField("format", FORMAT);
            json.writeObjectFieldStart("namespaces");
            for (Map.Entry<String, ImmutableSortedMap<String, String>> namespace : all.entrySet()) {
                json.writeObjectFieldStart(namespace.getKey());
                for (Map.Entry<String, String> entry : namespace.getValue().entrySet()) {
                    json.writeStringField(entry.getKey(), entry.getValue());
                }
                json.writeEndObject();
            }
            json.writeEndObject();
            json.writeEndObject();
        }
        return out.hash();
    }

    private Contents write(ImmutableSortedMap<String, ImmutableSortedMap<String, String>> all) throws IOException {
        Path next = directory.resolve("state.json.next");
        Files.deleteIfExists(next);
        var ownerOnly = PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));
        HashCode hash;
        try (FileChannel out = FileChannel.open(next, Set.of(CREATE, WRITE), ownerOnly)) {
            hash = print(all, Channels.newOutputStream(out));
            out.force(true);
        }
        Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
        try (FileChannel folder = FileChannel.open(directory, READ)) {
            folder.force(true);
        } catch (IOException e) {
            throw new UnconfirmedChangeException(file + " was replaced, but its folder was not forced to disk: " + e);
        }
        return new Contents(all, hash);
    }

    /** Created on first use, since an ObjectMapper slows the start. */
    private static final class Json {
        static final ObjectMapper MAPPER = new ObjectMapper();
    }

    private final class Namespace implements StateStore {
        private final String name;

        Namespace(String name) {
            this.name = name;
        }

        private Map<String, String> current() {
            return Objects.requireNonNull(contents).of(name);
        }

        @Override
        public Optional<String> get(String key) {
            return Optional.ofNullable(current().get(key));
        }

        @Override
        public Map<String, String> entries() {
            return current();
        }

        @Override
        public boolean compareAndSet(String key, @Nullable String expected, @Nullable String value) throws IOException {
            return change(name, key, expected, value);
        }

        @Override
        public void refresh() throws IOException {
            readIfChanged();
        }
    }
}
