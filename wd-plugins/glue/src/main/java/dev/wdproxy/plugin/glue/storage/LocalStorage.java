package dev.wdproxy.plugin.glue.storage;

import dev.wdproxy.support.storage.Folder;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** {@code file:} locations, as wd's own machine sees them. It follows no link inside a folder. */
public final class LocalStorage implements Storage {
    @Override
    public Optional<Size> measure(Folder folder) throws IOException {
        Path root = pathOf(folder);
        if (!Files.exists(root)) {
            return Optional.empty();
        }
        var counter = new Walk() {
            Size size = Size.NONE;

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                size = size.plus(root.relativize(file).toString(), attributes.size());
                return FileVisitResult.CONTINUE;
            }
        };
        Files.walkFileTree(root, counter);
        return Optional.of(counter.size);
    }

    @Override
    public void create(Folder folder) throws IOException {
        // A table's location can be a file.
        if (!Files.exists(pathOf(folder))) {
            Files.createDirectories(pathOf(folder));
        }
    }

    @Override
    public void delete(Folder folder) throws IOException {
        Files.walkFileTree(pathOf(folder), new Walk() {
            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
                Files.deleteIfExists(file);
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult postVisitDirectory(Path directory, @Nullable IOException failure)
                    throws IOException {
                if (failure != null) {
                    throw failure;
                }
                Files.deleteIfExists(directory);
                return FileVisitResult.CONTINUE;
            }
        });
    }

    @Override
    public boolean deleteIfEmpty(Folder folder) throws IOException {
        try {
            Files.deleteIfExists(pathOf(folder));
            return true;
        } catch (DirectoryNotEmptyException e) {
            return false;
        }
    }

    /** In one step, or not at all. A missing folder stays so. */
    public void move(Folder from, Folder to) throws IOException {
        if (Files.exists(pathOf(from))) {
            create(to.parent());
            Files.move(pathOf(from), pathOf(to), StandardCopyOption.ATOMIC_MOVE);
        }
    }

    private static Path pathOf(Folder folder) {
        return Path.of(folder.path());
    }

    /** Engines remove their staging files at any time. */
    private static class Walk extends SimpleFileVisitor<Path> {
        @Override
        public FileVisitResult visitFileFailed(Path file, IOException failure) throws IOException {
            if (failure instanceof NoSuchFileException) {
                return FileVisitResult.CONTINUE;
            }
            throw failure;
        }
    }
}
