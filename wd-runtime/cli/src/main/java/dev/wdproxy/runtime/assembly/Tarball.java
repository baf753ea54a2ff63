package dev.wdproxy.runtime.assembly;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;

/** Packs a staged folder. The archive is reproducible: it depends only on file names, contents and modes. */
final class Tarball {
    private static final FileTime TIME = FileTime.from(Instant.parse("2000-01-01T00:00:00Z"));

    private Tarball() {}

    /** Replaces the output atomically, so a failure leaves the old file. */
    static void write(Staging staging, String top, Path output, boolean holdsSecrets) throws IOException {
        Path partial = Files.createTempFile(
                requireNonNull(output.toAbsolutePath().getParent()),
                ".wd-assemble",
                ".partial",
                PosixFilePermissions.asFileAttribute(
                        PosixFilePermissions.fromString(holdsSecrets ? "rw-------" : "rw-r--r--")));
        try {
            try (OutputStream file = new BufferedOutputStream(Files.newOutputStream(partial), 1 << 16);
                    TarArchiveOutputStream tar =
                            new TarArchiveOutputStream(new GZIPOutputStream(file, 1 << 16), UTF_8.name())) {
                tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
                tar.setAddPaxHeadersForNonAsciiNames(true);
                pack(staging, top, tar);
            }
            try (FileChannel written = FileChannel.open(partial, StandardOpenOption.WRITE)) {
                written.force(true);
            }
            Files.move(partial, output, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(partial);
        }
    }

    private static void pack(Staging staging, String top, TarArchiveOutputStream tar) throws IOException {
        Set<String> folders = new TreeSet<>(Set.of(top + "/plugins/"));
        for (String name : staging.modes.keySet()) {
            String path = top + "/" + name;
            for (int slash = path.indexOf('/'); slash >= 0; slash = path.indexOf('/', slash + 1)) {
                folders.add(path.substring(0, slash + 1));
            }
        }
        for (String folder : folders) {
            tar.putArchiveEntry(entry(folder, 0755, 0));
            tar.closeArchiveEntry();
        }
        for (Map.Entry<String, Integer> file : staging.modes.entrySet()) {
            Path source = staging.root.resolve(file.getKey());
            tar.putArchiveEntry(entry(top + "/" + file.getKey(), file.getValue(), Files.size(source)));
            Files.copy(source, tar);
            tar.closeArchiveEntry();
        }
    }

    private static TarArchiveEntry entry(String name, int mode, long size) {
        TarArchiveEntry entry = new TarArchiveEntry(name);
        entry.setMode(mode);
        entry.setSize(size);
        entry.setModTime(TIME);
        entry.setNames("root", "root");
        return entry;
    }
}
