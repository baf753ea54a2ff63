package dev.wdproxy.plugin.glue.storage;

import dev.wdproxy.support.storage.Folder;
import java.io.IOException;
import java.util.Optional;

/** One kind of file system. It does what it is told; its callers decide which folders may be touched. */
public interface Storage {
    /** The files in a folder and below, without those that engines skip. */
    record Size(long files, long bytes) {
        public static final Size NONE = new Size(0, 0);

        /** With one more file, at a path that is relative to the folder. */
        Size plus(String path, long length) {
            boolean hidden = path.startsWith(".") || path.startsWith("_") || path.contains("/.") || path.contains("/_");
            return hidden ? this : new Size(files + 1, bytes + length);
        }
    }

    /** Empty if there is no such folder. */
    Optional<Size> measure(Folder folder) throws IOException;

    /** Unless something is there already. */
    void create(Folder folder) throws IOException;

    /** With all that is in it. A missing folder is no failure. */
    void delete(Folder folder) throws IOException;

    /** Returns whether it was empty. */
    boolean deleteIfEmpty(Folder folder) throws IOException;
}
