package dev.wdproxy.plugin.audit;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Appends lines to whichever file has a path at the moment. It buffers nothing, so no way of stopping wd loses one. */
final class AuditFile implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(AuditFile.class);

    private final Path path;
    private final Opener opener;
    private @Nullable OutputStream out;
    private @Nullable Object openKey;
    private long missed;

    /** Opens a file for appending. */
    @FunctionalInterface
    interface Opener {
        OutputStream open(Path file) throws IOException;
    }

    AuditFile(Path path, Opener opener) {
        this.path = path;
        this.opener = opener;
    }

    /** Returns whether the line is in the file. An outage is logged at its start and at its end. */
    synchronized boolean append(String line) {
        try {
            OutputStream before = out;
            OutputStream file = open();
            // A full disk may have taken part of a line, which must not swallow this one.
            String lead = file != before && endsMidLine() ? "\n" : "";
            file.write((lead + line + "\n").getBytes(US_ASCII));
        } catch (IOException e) {
            if (missed++ == 0) {
                LOG.error("Cannot write to {}, so audit lines go to the logger 'audit': {}", path, describe(e));
            }
            close();
            return false;
        }
        if (missed > 0) {
            LOG.warn("Writing to {} again; it lacks {} lines, which went to the logger 'audit'", path, missed);
            missed = 0;
        }
        return true;
    }

    /** Throws unless the file can be opened for writing. */
    synchronized void check() throws IOException {
        open();
        close();
    }

    /** Keeps the stream that is open, unless its file has been renamed or deleted. */
    private OutputStream open() throws IOException {
        // Read ahead of opening: if the file is rotated in between, the next line then opens it once more.
        Object key = keyOrCreate();
        if (out == null || key == null || !key.equals(openKey)) {
            close();
            out = opener.open(path);
            openKey = key;
        }
        return out;
    }

    private @Nullable Object keyOrCreate() throws IOException {
        try {
            return Files.readAttributes(path, BasicFileAttributes.class).fileKey();
        } catch (NoSuchFileException absent) {
            try {
                if (path.getFileSystem().supportedFileAttributeViews().contains("posix")) {
                    Files.createFile(
                            path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-r-----")));
                }
            } catch (FileAlreadyExistsException e) {
                LOG.debug("Something else has just created {}", path, e);
            }
            return null;
        }
    }

    private boolean endsMidLine() {
        if (!Files.isRegularFile(path)) {
            return false;
        }
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "r")) {
            file.seek(Math.max(0, file.length() - 1));
            int last = file.read();
            return last != -1 && last != '\n';
        } catch (IOException writeOnly) {
            return missed > 0;
        }
    }

    /** The JDK's messages for these two are only the path. */
    static String describe(IOException e) {
        if (e instanceof NoSuchFileException) {
            return e.getMessage() + " (its folder does not exist)";
        }
        return e.getMessage() + (e instanceof AccessDeniedException ? " (Permission denied)" : "");
    }

    @Override
    public synchronized void close() {
        try {
            if (out != null) {
                out.close();
            }
        } catch (IOException e) {
            LOG.error("Closing {} failed, so it may lack lines: {}", path, describe(e));
        } finally {
            out = null;
        }
    }
}
