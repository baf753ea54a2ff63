package dev.wdproxy.runtime.location;

import dev.wdproxy.runtime.location.ConflictFinder.FolderQuery;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.ProxyException;
import dev.wdproxy.spi.Target;
import dev.wdproxy.spi.naming.Names;
import dev.wdproxy.support.storage.Folder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides whether one call's caller may use a folder, and which metastores must be scanned for that. Not thread-safe.
 */
final class FolderAuthorizer {
    private static final Logger LOG = LoggerFactory.getLogger(FolderAuthorizer.class);

    /** What a call does with a folder. */
    enum Use {
        /**
         * Deletes or moves the folder's files. The subject already owns the folder, so it may lie in another database.
         */
        DELETE,
        /**
         * Makes the subject the folder's owner, who may delete it later; or deletes files that the subject only reads.
         */
        CLAIM,
        /**
         * Makes the folder a database's location. It may contain other databases as long as this one is not dropped.
         */
        DATABASE_LOCATION
    }

    private final PhysicalMetastore home;
    private final List<PhysicalMetastore> all;
    private final CurrentMetadata current;
    private final ConflictFinder conflicts;
    private boolean hasForcedRefresh;

    FolderAuthorizer(PhysicalMetastore home, List<PhysicalMetastore> all, CurrentMetadata current, Guards guards) {
        this.home = home;
        this.all = all;
        this.current = current;
        conflicts = new ConflictFinder(guards, home);
    }

    /**
     * The fast path: true if a location is known to lie in the subject's database and has no conflict. False decides
     * nothing; the caller must then use {@link #require} if the location matters.
     */
    boolean isKnownAllowed(Use use, String location, Target subject) throws TException {
        Optional<Folder> folder = Folder.parse(location);
        if (folder.isEmpty() || !(isInWarehouse(folder.get(), subject) || isInCachedDatabase(folder.get(), subject))) {
            return false;
        }
        try {
            return !hasConflict(use, folder.get(), subject);
        } catch (ProxyException unavailable) {
            // The failure may not matter, as for an external table. If it does, require() checks again.
            return false;
        }
    }

    /**
     * Refuses the call if the location conflicts with a protected folder. The error names no owner, which may be
     * hidden.
     */
    void require(Use use, String location, @Nullable Target subject) throws TException {
        if (location.isEmpty()) {
            return;
        }
        Folder folder = Folder.parse(location)
                .orElseThrow(() -> new CallRefusedException("the location " + Names.quoted(location)
                        + " is a relative path, so wd cannot tell whose files are there"));
        if (hasConflict(use, folder, subject)) {
            throw new CallRefusedException("the folder " + Names.quoted(folder.toString())
                    + " overlaps that of a table or database which the caller may not write. "
                    + remedy(use));
        }
    }

    private static String remedy(Use use) {
        return switch (use) {
            case DELETE ->
                "The metastore would delete or move files there. Change the location first; or, to drop a"
                        + " table and keep its files, make it external without purging";
            case CLAIM -> "Only an external table that does not purge may point there, and only to read";
            case DATABASE_LOCATION -> "Give the database another location";
        };
    }

    private boolean hasConflict(Use use, Folder folder, @Nullable Target subject) throws TException {
        FolderQuery query = prepareQuery(folder, subject);
        try {
            return hasConflict(use, query);
        } catch (TException e) {
            // The metastore's error text could name a hidden owner, so it goes only to the log.
            LOG.warn(
                    "The location check could not tell who owns {}: {}", Names.quoted(folder.toString()), e.toString());
            throw new ProxyException(
                    "wd cannot tell whose folder " + Names.quoted(folder.toString())
                            + " is, since a metastore did not answer; wd's log has the cause",
                    e);
        }
    }

    private boolean hasConflict(Use use, FolderQuery query) throws TException {
        Target subject = query.subject();
        if (conflicts.isInProtectedTable(query)) {
            return true;
        }
        if (use != Use.DATABASE_LOCATION && conflicts.containsProtectedDatabase(query)) {
            return true;
        }
        boolean sharesWarehouse = use == Use.DATABASE_LOCATION
                && subject != null
                && conflicts.isWarehouse(query.metastores(), query.folder(), subject);
        if (!sharesWarehouse && conflicts.containsProtectedTable(query)) {
            return true;
        }
        return use != Use.DELETE
                && !sharesWarehouse
                && conflicts.isInProtectedDatabase(
                        query, depth -> subject != null && depthOfDatabase(query.folder(), subject) >= depth);
    }

    /** Chooses the metastores whose folders count for this folder, and has them scanned. */
    private FolderQuery prepareQuery(Folder folder, @Nullable Target subject) throws TException {
        boolean isInWarehouse = isInWarehouse(folder, subject);
        boolean isInOwnDatabase = isInWarehouse
                || (subject != null && (isInCachedDatabase(folder, subject) || depthOfDatabase(folder, subject) >= 0));
        List<PhysicalMetastore> metastores = new ArrayList<>(all);
        metastores.removeIf(metastore -> !metastore.isRestricted() || metastore.equals(home));
        if (isInWarehouse) {
            // Two clusters often have one warehouse path. Only in an object store does that mean the same files.
            metastores.removeIf(metastore -> !Layout.isGlobal(folder));
            refresh(metastores, known -> known.warehouses, metastore -> false);
            metastores.stream()
                    .filter(metastore -> !metastore.known().warehouses.hasSucceeded())
                    .forEach(metastore -> metastore.known().warnIncomplete());
            metastores.removeIf(metastore -> !overlapsWarehouse(metastore, folder));
        }
        if (home.isRestricted()) {
            metastores.add(home);
        }
        // For a folder outside the subject's database, rescan the metastores that are likely to use it, once a call.
        boolean force = !isInOwnDatabase && !hasForcedRefresh;
        hasForcedRefresh |= force;
        refresh(
                metastores,
                known -> known.fullScan,
                metastore -> force && (metastore.equals(home) || sharesStorage(metastore, folder)));
        for (PhysicalMetastore metastore : metastores) {
            requireScanned(metastore, folder, isInOwnDatabase);
        }
        if (!home.isRestricted()) {
            metastores.add(home);
        }
        return new FolderQuery(folder, subject, metastores, isInOwnDatabase);
    }

    private static void requireScanned(PhysicalMetastore metastore, Folder folder, boolean isInOwnDatabase)
            throws ProxyException {
        Refresher refresh = metastore.known().fullScan;
        if (refresh.hasSucceeded()) {
            return;
        }
        if (!isInOwnDatabase && !refresh.isOverdue()) {
            throw new ProxyException("wd cannot tell yet whose folder " + Names.quoted(folder.toString())
                    + " is, since it has not read all of metastore '"
                    + metastore.name() + "'; try again in some minutes");
        }
        metastore.known().warnIncomplete();
    }

    private static boolean overlapsWarehouse(PhysicalMetastore metastore, Folder folder) {
        return metastore.index().warehouses().stream()
                .anyMatch(warehouse -> Layout.overlap(warehouse.folder(), folder));
    }

    /** True if the metastore has a warehouse on the folder's file system or bucket, or has never been scanned. */
    private static boolean sharesStorage(PhysicalMetastore metastore, Folder folder) {
        return !metastore.known().fullScan.hasSucceeded()
                || overlapsWarehouse(metastore, new Folder(folder.scheme(), folder.authority(), List.of()));
    }

    /** Refreshes the metastores in parallel, and waits for them for a limited time. */
    private static void refresh(
            List<PhysicalMetastore> metastores,
            Function<KnownFolders, Refresher> which,
            Predicate<PhysicalMetastore> force)
            throws ProxyException {
        metastores.forEach(metastore -> which.apply(metastore.known()).request(force.test(metastore)));
        try {
            for (PhysicalMetastore metastore : metastores) {
                which.apply(metastore.known()).await(force.test(metastore));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ProxyException("the call was interrupted", e);
        }
    }

    /** The folders that a database has if it was not given a location. */
    List<Folder> defaultFoldersOf(Target database) throws ProxyException {
        refresh(
                List.of(home),
                known -> known.warehouses,
                metastore -> !metastore.known().warehouses.hasSucceeded());
        return home.index().defaultFoldersOf(database);
    }

    /** The folders of a database. The database is read only if it may have a custom location. */
    List<Folder> foldersOf(Target database) throws TException {
        if (home.isRestricted()) {
            refresh(List.of(home), known -> known.fullScan, metastore -> false);
        }
        boolean isScanned = home.isRestricted() && home.known().fullScan.hasSucceeded();
        return isScanned && !home.index().hasCustomLocation(database)
                ? home.index().defaultFoldersOf(database)
                : Layout.parseAll(current.locationsOf(database));
    }

    private boolean isInWarehouse(Folder folder, @Nullable Target subject) throws ProxyException {
        if (subject == null) {
            return false;
        }
        boolean isDefault = subject.database().equals(Layout.DEFAULT_DATABASE);
        for (Folder database : defaultFoldersOf(subject)) {
            int depth = database.segments().size();
            if (database.contains(Layout.qualified(folder, database))
                    && (!isDefault
                            || (folder.segments().size() > depth
                                    && Layout.tableNameOf(folder.segments().get(depth))
                                            .equals(subject.table())))) {
                return true;
            }
        }
        return false;
    }

    /** The depth of the subject's database folder that contains this folder, or -1 if none contains it. */
    private int depthOfDatabase(Folder folder, Target subject) throws TException {
        List<Folder> folders = Layout.parseAll(current.locationsOf(subject));
        home.known().databases.put(subject.withoutTable(), folders);
        return depthAmong(folders, folder);
    }

    private boolean isInCachedDatabase(Folder folder, Target subject) {
        List<Folder> folders = home.known().databases.getIfPresent(subject.withoutTable());
        return folders != null && depthAmong(folders, folder) >= 0;
    }

    private static int depthAmong(List<Folder> databases, Folder folder) {
        return databases.stream()
                .filter(database -> database.contains(Layout.qualified(folder, database)))
                .mapToInt(database -> database.segments().size())
                .max()
                .orElse(-1);
    }
}
