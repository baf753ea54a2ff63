package dev.wdproxy.runtime.location;

import dev.wdproxy.runtime.location.Neighbours.Question;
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

/** Decides whether one call's caller may use a folder, and how much wd must read to tell. For one thread. */
final class Judge {
    private static final Logger LOG = LoggerFactory.getLogger(Judge.class);

    /** What a call does with a folder. */
    enum Use {
        /** Deletes or moves what is in it. It is the subject's already, so it may lie in another's database. */
        EMPTY,
        /** Makes it the subject's, to be emptied later; or empties it although the subject only reads there. */
        CLAIM,
        /** Puts a database there, which may lie above others for as long as it is not dropped. */
        SETTLE
    }

    private final Site home;
    private final List<Site> all;
    private final Stored stored;
    private final Neighbours neighbours;
    private boolean hasReadAnew;

    Judge(Site home, List<Site> all, Stored stored, Guards guards) {
        this.home = home;
        this.all = all;
        this.stored = stored;
        neighbours = new Neighbours(guards, home);
    }

    /** Whether a location is known to lie in the subject's database, and is free. If not, nothing is decided. */
    boolean isPlainlyFree(Use use, String location, Target subject) throws TException {
        Optional<Folder> folder = Folder.parse(location);
        if (folder.isEmpty() || !(isInWarehouse(folder.get(), subject) || wasSeenAtHome(folder.get(), subject))) {
            return false;
        }
        try {
            return !isTaken(use, folder.get(), subject);
        } catch (ProxyException untold) {
            // It may not matter, as for an external table. Where it does, the question is put again.
            return false;
        }
    }

    /** The refusal names no owner, which may be hidden. */
    void require(Use use, String location, @Nullable Target subject) throws TException {
        if (location.isEmpty()) {
            return;
        }
        Folder folder = Folder.parse(location)
                .orElseThrow(() -> new CallRefusedException("the location " + Names.quoted(location)
                        + " is a relative path, so wd cannot tell whose files are there"));
        if (isTaken(use, folder, subject)) {
            throw new CallRefusedException("the folder " + Names.quoted(folder.toString())
                    + " overlaps that of a table or database which the caller may not write. "
                    + remedy(use));
        }
    }

    private static String remedy(Use use) {
        return switch (use) {
            case EMPTY ->
                "The metastore would delete or move files there. Change the location first; or, to drop a"
                        + " table and keep its files, make it external without purging";
            case CLAIM -> "Only an external table that does not purge may point there, and only to read";
            case SETTLE -> "Give the database another location";
        };
    }

    private boolean isTaken(Use use, Folder folder, @Nullable Target subject) throws TException {
        Question question = ask(folder, subject);
        try {
            return isTaken(use, question);
        } catch (TException e) {
            // The metastore's own text could name a hidden owner.
            LOG.warn(
                    "The location check could not tell who owns {}: {}", Names.quoted(folder.toString()), e.toString());
            throw new ProxyException(
                    "wd cannot tell whose folder " + Names.quoted(folder.toString())
                            + " is, since a metastore did not answer; wd's log has the cause",
                    e);
        }
    }

    private boolean isTaken(Use use, Question question) throws TException {
        Target subject = question.subject();
        if (neighbours.liesInTable(question)) {
            return true;
        }
        if (use != Use.SETTLE && neighbours.holdsDatabase(question)) {
            return true;
        }
        boolean sharesWarehouse = use == Use.SETTLE
                && subject != null
                && neighbours.isWarehouse(question.sites(), question.folder(), subject);
        if (!sharesWarehouse && neighbours.holdsTable(question)) {
            return true;
        }
        return use != Use.EMPTY
                && !sharesWarehouse
                && neighbours.liesInDatabase(
                        question, depth -> subject != null && depthOfDatabase(question.folder(), subject) >= depth);
    }

    /** Chooses the metastores whose folders count, and has them read. */
    private Question ask(Folder folder, @Nullable Target subject) throws TException {
        boolean isInWarehouse = isInWarehouse(folder, subject);
        boolean isAtHome = isInWarehouse
                || (subject != null && (wasSeenAtHome(folder, subject) || depthOfDatabase(folder, subject) >= 0));
        List<Site> sites = new ArrayList<>(all);
        sites.removeIf(site -> !site.isRestricted() || site.equals(home));
        if (isInWarehouse) {
            // Two clusters often have one warehouse path. Only in an object store does that mean the same files.
            sites.removeIf(site -> !Layout.isGlobal(folder));
            read(sites, known -> known.warehouses, site -> false);
            sites.stream()
                    .filter(site -> !site.known().warehouses.hasSucceeded())
                    .forEach(site -> site.known().warnOfGap());
            sites.removeIf(site -> !hasWarehouseAround(site, folder));
        }
        if (home.isRestricted()) {
            sites.add(home);
        }
        // An unusual folder is worth a fresh look at the metastores that are likely to have it.
        boolean anew = !isAtHome && !hasReadAnew;
        hasReadAnew |= anew;
        read(sites, known -> known.everything, site -> anew && (site.equals(home) || sharesStorage(site, folder)));
        for (Site site : sites) {
            requireKnown(site, folder, isAtHome);
        }
        if (!home.isRestricted()) {
            sites.add(home);
        }
        return new Question(folder, subject, sites, isAtHome);
    }

    private static void requireKnown(Site site, Folder folder, boolean isAtHome) throws ProxyException {
        Refresh refresh = site.known().everything;
        if (refresh.hasSucceeded()) {
            return;
        }
        if (!isAtHome && !refresh.isOverdue()) {
            throw new ProxyException("wd cannot tell yet whose folder " + Names.quoted(folder.toString())
                    + " is, since it has not read all of metastore '"
                    + site.name() + "'; try again in some minutes");
        }
        site.known().warnOfGap();
    }

    private static boolean hasWarehouseAround(Site site, Folder folder) {
        return site.index().warehouses().stream().anyMatch(warehouse -> Layout.overlap(warehouse.folder(), folder));
    }

    /** True too if that is not known. */
    private static boolean sharesStorage(Site site, Folder folder) {
        return !site.known().everything.hasSucceeded()
                || hasWarehouseAround(site, new Folder(folder.scheme(), folder.authority(), List.of()));
    }

    /** Side by side. */
    private static void read(List<Site> sites, Function<KnownFolders, Refresh> part, Predicate<Site> anew)
            throws ProxyException {
        sites.forEach(site -> part.apply(site.known()).request(anew.test(site)));
        try {
            for (Site site : sites) {
                part.apply(site.known()).await(anew.test(site));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ProxyException("the call was interrupted", e);
        }
    }

    /** Where the subject's database lies unless it was given a location. */
    List<Folder> defaultFoldersOf(Target database) throws ProxyException {
        read(
                List.of(home),
                known -> known.warehouses,
                site -> !site.known().warehouses.hasSucceeded());
        return home.index().defaultFoldersOf(database);
    }

    /** Where the subject's database lies. That is read only if it may be elsewhere than by default. */
    List<Folder> foldersOf(Target database) throws TException {
        if (home.isRestricted()) {
            read(List.of(home), known -> known.everything, site -> false);
        }
        boolean isKnown = home.isRestricted() && home.known().everything.hasSucceeded();
        return isKnown && !home.index().isPlaced(database)
                ? home.index().defaultFoldersOf(database)
                : Layout.parseAll(stored.locationsOf(database));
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
                                    && Layout.tableIn(folder.segments().get(depth))
                                            .equals(subject.table())))) {
                return true;
            }
        }
        return false;
    }

    /** How deep the subject's database lies on the way to a folder; -1 if it does not hold it. */
    private int depthOfDatabase(Folder folder, Target subject) throws TException {
        List<Folder> folders = Layout.parseAll(stored.locationsOf(subject));
        home.known().databases.put(subject.withoutTable(), folders);
        return depthAmong(folders, folder);
    }

    private boolean wasSeenAtHome(Folder folder, Target subject) {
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
