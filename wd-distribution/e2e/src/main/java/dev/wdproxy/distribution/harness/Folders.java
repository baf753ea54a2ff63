package dev.wdproxy.distribution.harness;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Scratch folders. */
public final class Folders {
    private Folders() {}

    /** Leaves an empty folder, whatever was there. */
    public static Path recreate(Path folder) throws IOException {
        delete(folder);
        return Files.createDirectories(folder);
    }

    public static void delete(Path folder) throws IOException {
        if (Files.exists(folder)) {
            // Without the option, Guava refuses on macOS.
            MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
        }
    }
}
