package dev.wdproxy.plugin.glue;

import dev.wdproxy.plugin.glue.storage.LocalStorage;
import dev.wdproxy.plugin.glue.storage.Storage;
import dev.wdproxy.spi.ProxyException;
import dev.wdproxy.spi.naming.Names;
import dev.wdproxy.support.storage.Folder;
import dev.wdproxy.support.table.TableParameters;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The storage that the operator has opened to wd.
 *
 * @param locations wd touches nothing outside these
 */
record Warehouse(Glue.ManagedFiles managedFiles, List<String> locations, Storage s3) {
    static final LocalStorage LOCAL = new LocalStorage();

    private static final Pattern BUCKET = Pattern.compile("[a-z0-9][a-z0-9._-]*");
    private static final Logger LOG = LoggerFactory.getLogger(Warehouse.class);

    /** Empty for storage that wd cannot reach, and for a path that engines would not all read in the same way. */
    static Optional<Folder> folderAt(@Nullable String location) {
        return Folder.resolve(location)
                .filter(folder -> folder.isLocal()
                        || (folder.scheme().equals("s3")
                                && BUCKET.matcher(folder.authority()).matches()));
    }

    /** Empty if wd may not touch it. */
    Optional<Folder> reach(@Nullable String location) {
        return locations.isEmpty() ? Optional.empty() : Folder.resolveWithin(locations, location);
    }

    /** Whether it lies in one of the locations, and is not all of it. */
    boolean isInside(Folder folder) {
        return !folder.segments().isEmpty() && reach(folder.parent().toString()).isPresent();
    }

    Storage storageOf(Folder folder) {
        return folder.isLocal() ? LOCAL : s3;
    }

    /** Makes the folder of what Glue has just taken, if it is within reach. A create that fails thus leaves no folder. */
    void create(Api api, @Nullable String location, String done) throws TException {
        Folder folder = reach(location).orElse(null);
        if (folder == null) {
            return;
        }
        try {
            storageOf(folder).create(folder);
        } catch (IOException e) {
            throw Batches.partial(api, done, failure("create", folder, e));
        }
    }

    /**
     * Empty if it is out of reach, or may be another table's. Rows may have been written already, so it never fails.
     *
     * @param location that of the table, or of one of its partitions
     */
    Optional<Storage.Size> measure(Table table, @Nullable String location) {
        return reach(location).filter(folder -> isOwn(table, folder)).flatMap(folder -> {
            try {
                return Optional.of(storageOf(folder).measure(folder).orElse(Storage.Size.NONE));
            } catch (IOException e) {
                LOG.warn("{}", failure("list", folder, e).getMessage());
                return Optional.empty();
            }
        });
    }

    /** An external table may point anywhere, and its counts would tell of files that its readers may not know of. */
    private static boolean isOwn(Table table, Folder folder) {
        String database = PartitionNames.escape(ToGlue.lowerCase(table.getDbName()));
        String name = PartitionNames.escape(ToGlue.lowerCase(table.getTableName()));
        return !(TableParameters.isTrue(table, "EXTERNAL") || "EXTERNAL_TABLE".equals(table.getTableType()))
                || Collections.indexOfSubList(folder.segments(), List.of(database + ".db", name)) >= 0
                || Collections.indexOfSubList(folder.segments(), List.of(database, name)) >= 0;
    }

    /** It names no exception class, on which Hive's clients might resend. */
    static ProxyException failure(String verb, Folder folder, IOException cause) {
        String reason = cause instanceof FileSystemException local
                ? Optional.ofNullable(local.getReason())
                        .orElse(local.getClass().getSimpleName().replace("Exception", ""))
                : cause.getMessage();
        return new ProxyException("wd cannot " + verb + " " + Names.quoted(folder.toString()) + ": " + reason, cause);
    }
}
