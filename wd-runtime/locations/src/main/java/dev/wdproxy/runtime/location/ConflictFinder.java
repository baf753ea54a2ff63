package dev.wdproxy.runtime.location;

import dev.wdproxy.spi.Filter;
import dev.wdproxy.spi.Target;
import dev.wdproxy.support.storage.Folder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether a folder overlaps a <i>protected</i> table or database: one that the caller may not write. The
 * guards are asked first, which needs no round trip; a metastore is asked only whether a protected object really
 * exists. Serves one call, on one thread.
 */
final class ConflictFinder {
    private final Guards guards;
    private final PhysicalMetastore home;
    private final Map<CacheKey, Boolean> allowed = new HashMap<>();
    private final Map<CacheKey, Boolean> existing = new HashMap<>();

    private record CacheKey(PhysicalMetastore metastore, Target target) {}

    private record Candidate(PhysicalMetastore metastore, Owner owner) {}

    /**
     * A folder to check, and the context of the check.
     *
     * @param subject the table or database that the call is about, if any
     * @param metastores the metastores whose folders count
     * @param isInOwnDatabase true if the folder lies in the folder of the subject's database
     */
    record FolderQuery(
            Folder folder, @Nullable Target subject, List<PhysicalMetastore> metastores, boolean isInOwnDatabase) {
        int depth() {
            return folder.segments().size();
        }
    }

    ConflictFinder(Guards guards, PhysicalMetastore home) {
        this.guards = guards;
        this.home = home;
    }

    /** True if the folder is a protected table's folder, or lies inside one. */
    boolean isInProtectedTable(FolderQuery query) throws TException {
        for (Candidate found : enclosing(query)) {
            Owner owner = found.owner();
            if (!owner.isTable() && owner.depth() < query.depth()) {
                owner = owner.impliedTable(query.folder());
            }
            if (isProtectedTable(query, new Candidate(found.metastore(), owner))) {
                return true;
            }
        }
        return false;
    }

    /** True if the folder contains a protected table that has a custom location. */
    boolean containsProtectedTable(FolderQuery query) throws TException {
        return anyMatch(below(query.metastores(), query.folder()), found -> isProtectedTable(query, found));
    }

    /** True if the folder is, or contains, the folder of a database that is protected or has a protected table. */
    boolean containsProtectedDatabase(FolderQuery query) throws TException {
        Stream<Candidate> here =
                enclosing(query).stream().filter(found -> found.owner().depth() == query.depth());
        if (anyMatch(
                Stream.concat(here, below(query.metastores(), query.folder())),
                found -> !found.owner().isTable()
                        && isOrHasProtected(
                                query, found.metastore(), found.owner().name()))) {
            return true;
        }
        for (Candidate warehouse : warehousesIn(query.metastores(), query.folder())) {
            PhysicalMetastore metastore = warehouse.metastore();
            for (Target database : metastore.isRestricted()
                    ? metastore.scanner().databasesIn(warehouse.owner().name().catalog())
                    : List.<Target>of()) {
                if (isOrHasProtected(query, metastore, database)) {
                    return true;
                }
            }
        }
        return false;
    }

    /**
     * True if the nearest enclosing database is protected. If several databases share that folder, one that the caller
     * may write is enough. A warehouse belongs to nobody.
     *
     * @param ownDatabaseReaches tests whether the subject's database encloses the folder at the given depth or deeper
     */
    boolean isInProtectedDatabase(FolderQuery query, Filter<Integer> ownDatabaseReaches) throws TException {
        Map<Integer, List<Candidate>> nearestFirst = new TreeMap<>(Comparator.reverseOrder());
        for (Candidate found : enclosing(query)) {
            if (!found.owner().isTable()) {
                nearestFirst
                        .computeIfAbsent(found.owner().depth(), any -> new ArrayList<>())
                        .add(found);
            }
        }
        for (List<Candidate> sharing : nearestFirst.values()) {
            Owner first = sharing.get(0).owner();
            if (sharing.stream()
                            .anyMatch(found -> isSubjectsDatabase(
                                    query, found.metastore(), found.owner().name()))
                    || isWarehouse(query.metastores(), first.folder(), first.name())) {
                return false;
            }
            boolean isProtected = false;
            for (Candidate found : sharing) {
                if (exists(found.metastore(), found.owner().name())) {
                    if (mayWriteIn(found, query)) {
                        return false;
                    }
                    isProtected = true;
                }
            }
            if (isProtected) {
                return !ownDatabaseReaches.keeps(first.depth());
            }
        }
        return false;
    }

    private boolean mayWriteIn(Candidate database, FolderQuery query) {
        Owner owner = database.owner();
        return allows(database.metastore(), owner.name())
                || (owner.depth() < query.depth()
                        && allows(
                                database.metastore(),
                                owner.impliedTable(query.folder()).name()));
    }

    /** True if the folder contains a warehouse, or the folder of a database other than this one. */
    boolean isWarehouse(List<PhysicalMetastore> metastores, Folder folder, Target database) {
        return !warehousesIn(metastores, folder).isEmpty()
                || below(metastores, folder)
                        .map(Candidate::owner)
                        .anyMatch(owner -> !owner.isTable() && !owner.name().equals(database));
    }

    private boolean isProtectedTable(FolderQuery query, Candidate found) throws TException {
        Target name = found.owner().name();
        // A table's name has no dot, so such a segment is a database's folder in the warehouse.
        if (name.table() == null
                || name.table().isBlank()
                || name.table().contains(".")
                || isSubject(query, found.metastore(), name)
                || allows(found.metastore(), name)) {
            return false;
        }
        Optional<Table> table = found.metastore().scanner().table(name);
        for (Folder folder : table.map(Layout::foldersOf).orElse(List.of())) {
            if (Layout.overlap(folder, query.folder())
                    && !spansDatabase(query, name, folder)
                    && !(Layout.onlyReads(table.orElseThrow()) && pointsIntoSubject(query, name, folder))) {
                return true;
            }
        }
        return false;
    }

    /** True if a table's folder covers a whole database, as a crawler's table may. Such a table protects nothing. */
    private boolean spansDatabase(FolderQuery query, Target name, Folder table) throws TException {
        // A default folder stays protected: anybody may have put a database in it before the table was protected.
        if (defaultFolderDepth(name, table) == table.segments().size()) {
            return false;
        }
        Target subject = query.subject();
        String catalog = subject == null ? Target.DEFAULT_CATALOG : subject.catalog();
        if (warehousesIn(query.metastores(), table).stream()
                .anyMatch(found -> found.owner().name().catalog().equals(catalog))) {
            return true;
        }
        FolderQuery tableQuery = new FolderQuery(table, null, query.metastores(), false);
        Stream<Candidate> here =
                enclosing(tableQuery).stream().filter(found -> found.owner().depth() == tableQuery.depth());
        return anyMatch(Stream.concat(here, below(query.metastores(), table)), found -> {
            Owner owner = found.owner();
            return !owner.isTable()
                    && owner.folder().path().endsWith("/" + owner.name().database() + Layout.DATABASE_SUFFIX)
                    && exists(found.metastore(), owner.name());
        });
    }

    /** True if the table {@code guest}, of another database, points into the subject's default folder. */
    private static boolean pointsIntoSubject(FolderQuery query, Target guest, Folder folder) {
        Target subject = query.subject();
        if (subject == null || !query.isInOwnDatabase() || guest.database().equals(subject.database())) {
            return false;
        }
        int depth = defaultFolderDepth(subject, query.folder());
        return depth > 0 && depth <= folder.segments().size();
    }

    /**
     * The depth at which a table's default folder, {@code sales.db/orders}, ends in a path; -1 if the path lacks it.
     */
    private static int defaultFolderDepth(Target table, Folder folder) {
        List<String> path = folder.segments();
        int next = path.indexOf(table.database() + Layout.DATABASE_SUFFIX) + 1;
        return next > 0
                        && next < path.size()
                        && Layout.tableNameOf(path.get(next)).equals(table.table())
                ? next + 1
                : -1;
    }

    private boolean isOrHasProtected(FolderQuery query, PhysicalMetastore metastore, Target database)
            throws TException {
        if (!metastore.isRestricted() || isSubject(query, metastore, database) || !exists(metastore, database)) {
            return false;
        }
        if (!isSubjectsDatabase(query, metastore, database) && !allows(metastore, database)) {
            return true;
        }
        return metastore.scanner().tablesIn(database).stream()
                .map(table -> FolderScanner.tableOf(database, table))
                .anyMatch(table -> !isSubject(query, metastore, table) && !guards.allow(metastore, table));
    }

    /** If the subject is a database, its tables count as the subject too: the guards have allowed dropping it. */
    private boolean isSubject(FolderQuery query, PhysicalMetastore metastore, Target name) {
        Target subject = query.subject();
        return subject != null
                && isSubjectsDatabase(query, metastore, name)
                && (subject.table() == null || subject.table().equals(name.table()));
    }

    private boolean isSubjectsDatabase(FolderQuery query, PhysicalMetastore metastore, Target name) {
        Target subject = query.subject();
        return subject != null
                && metastore.equals(home)
                && subject.catalog().equals(name.catalog())
                && subject.database().equals(name.database());
    }

    private boolean allows(PhysicalMetastore metastore, Target name) {
        return allowed.computeIfAbsent(new CacheKey(metastore, name), any -> guards.allow(metastore, name));
    }

    private boolean exists(PhysicalMetastore metastore, Target database) throws TException {
        Boolean exists = existing.get(new CacheKey(metastore, database));
        if (exists == null) {
            exists = metastore.scanner().foldersOf(database).isPresent();
            existing.put(new CacheKey(metastore, database), exists);
        }
        return exists;
    }

    private static List<Candidate> enclosing(FolderQuery query) {
        return query.metastores().stream()
                .flatMap(metastore -> metastore.index().enclosing(query.folder()).stream()
                        .map(owner -> new Candidate(metastore, owner)))
                .toList();
    }

    private static Stream<Candidate> below(List<PhysicalMetastore> metastores, Folder folder) {
        return metastores.stream()
                .flatMap(metastore -> metastore.index().below(folder).map(owner -> new Candidate(metastore, owner)));
    }

    private static List<Candidate> warehousesIn(List<PhysicalMetastore> metastores, Folder folder) {
        return metastores.stream()
                .flatMap(metastore ->
                        metastore.index().warehouses().stream().map(owner -> new Candidate(metastore, owner)))
                .filter(found -> folder.mayContain(found.owner().folder()))
                .toList();
    }

    /** Like {@code anyMatch}, for a test that throws. The stream's iterator would buffer all entries of a metastore. */
    private static boolean anyMatch(Stream<Candidate> candidates, Filter<Candidate> test) throws TException {
        List<TException> failures = new ArrayList<>();
        boolean found = candidates.anyMatch(candidate -> {
            try {
                return test.keeps(candidate);
            } catch (TException e) {
                return failures.add(e);
            }
        });
        if (!failures.isEmpty()) {
            throw failures.get(0);
        }
        return found;
    }
}
