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
 * Finds out whether a folder touches something that a caller may not write. The guards are asked first, which costs no
 * exchange; a metastore is asked only whether what they protect is really there. For one call, on one thread.
 */
final class Neighbours {
    private final Guards guards;
    private final Site home;
    private final Map<Name, Boolean> allowed = new HashMap<>();
    private final Map<Name, Boolean> databases = new HashMap<>();

    private record Name(Site site, Target target) {}

    private record Found(Site site, Owner owner) {}

    /**
     * A folder, and what the call would use it for.
     *
     * @param subject the caller's table or database, if any
     * @param sites the metastores whose folders count
     * @param isAtHome whether the folder lies in that of the subject's database
     */
    record Question(Folder folder, @Nullable Target subject, List<Site> sites, boolean isAtHome) {
        int depth() {
            return folder.segments().size();
        }
    }

    Neighbours(Guards guards, Site home) {
        this.guards = guards;
        this.home = home;
    }

    /** Whether it is a protected table's folder, or lies in one. */
    boolean liesInTable(Question question) throws TException {
        for (Found found : around(question)) {
            Owner owner = found.owner();
            if (!owner.isTable() && owner.depth() < question.depth()) {
                owner = owner.tableToward(question.folder());
            }
            if (isProtectedTable(question, new Found(found.site(), owner))) {
                return true;
            }
        }
        return false;
    }

    /** Whether a protected table that does not lie in its default folder lies further down. */
    boolean holdsTable(Question question) throws TException {
        return any(below(question.sites(), question.folder()), found -> isProtectedTable(question, found));
    }

    /** Whether it is or holds the folder of a database that is protected, or has a protected table. */
    boolean holdsDatabase(Question question) throws TException {
        Stream<Found> here =
                around(question).stream().filter(found -> found.owner().depth() == question.depth());
        if (any(
                Stream.concat(here, below(question.sites(), question.folder())),
                found -> !found.owner().isTable()
                        && isProtectedWhole(
                                question, found.site(), found.owner().name()))) {
            return true;
        }
        for (Found warehouse : warehousesIn(question.sites(), question.folder())) {
            Site site = warehouse.site();
            for (Target database : site.isRestricted()
                    ? site.scan().databasesIn(warehouse.owner().name().catalog())
                    : List.<Target>of()) {
                if (isProtectedWhole(question, site, database)) {
                    return true;
                }
            }
        }
        return false;
    }

    /**
     * Whether the nearest database around it is protected. Of several that share a folder, one that the caller may write
     * is enough. A warehouse is nobody's.
     *
     * @param isOwn says whether the subject's database lies at least so deep on the way to the folder
     */
    boolean liesInDatabase(Question question, Filter<Integer> isOwn) throws TException {
        Map<Integer, List<Found>> nearestFirst = new TreeMap<>(Comparator.reverseOrder());
        for (Found found : around(question)) {
            if (!found.owner().isTable()) {
                nearestFirst
                        .computeIfAbsent(found.owner().depth(), any -> new ArrayList<>())
                        .add(found);
            }
        }
        for (List<Found> sharing : nearestFirst.values()) {
            Owner first = sharing.get(0).owner();
            if (sharing.stream()
                            .anyMatch(found -> isSubjectsDatabase(
                                    question, found.site(), found.owner().name()))
                    || isWarehouse(question.sites(), first.folder(), first.name())) {
                return false;
            }
            boolean isProtected = false;
            for (Found found : sharing) {
                if (exists(found.site(), found.owner().name())) {
                    if (mayWriteIn(found, question)) {
                        return false;
                    }
                    isProtected = true;
                }
            }
            if (isProtected) {
                return !isOwn.keeps(first.depth());
            }
        }
        return false;
    }

    private boolean mayWriteIn(Found database, Question question) {
        Owner owner = database.owner();
        return allows(database.site(), owner.name())
                || (owner.depth() < question.depth()
                        && allows(
                                database.site(),
                                owner.tableToward(question.folder()).name()));
    }

    /** Whether it holds the folders of other databases than this one, or is where a metastore puts them. */
    boolean isWarehouse(List<Site> sites, Folder folder, Target database) {
        return !warehousesIn(sites, folder).isEmpty()
                || below(sites, folder)
                        .map(Found::owner)
                        .anyMatch(owner -> !owner.isTable() && !owner.name().equals(database));
    }

    private boolean isProtectedTable(Question question, Found found) throws TException {
        Target name = found.owner().name();
        // No table's name has a dot: that is a database's folder in the warehouse.
        if (name.table() == null
                || name.table().isBlank()
                || name.table().contains(".")
                || isSubject(question, found.site(), name)
                || allows(found.site(), name)) {
            return false;
        }
        Optional<Table> table = found.site().scan().table(name);
        for (Folder folder : table.map(Layout::foldersOf).orElse(List.of())) {
            if (Layout.overlap(folder, question.folder())
                    && !spansDatabase(question, name, folder)
                    && !(Layout.onlyReads(table.orElseThrow()) && isGuest(question, name, folder))) {
                return true;
            }
        }
        return false;
    }

    /** A table over a whole database, as a crawler may make, does not keep out what belongs there. */
    private boolean spansDatabase(Question question, Target name, Folder table) throws TException {
        // Anybody may have put a database in a table's default folder before the table was protected.
        if (defaultFolderDepth(name, table) == table.segments().size()) {
            return false;
        }
        Target subject = question.subject();
        String catalog = subject == null ? Target.DEFAULT_CATALOG : subject.catalog();
        if (warehousesIn(question.sites(), table).stream()
                .anyMatch(found -> found.owner().name().catalog().equals(catalog))) {
            return true;
        }
        Question there = new Question(table, null, question.sites(), false);
        Stream<Found> here =
                around(there).stream().filter(found -> found.owner().depth() == there.depth());
        return any(Stream.concat(here, below(question.sites(), table)), found -> {
            Owner owner = found.owner();
            return !owner.isTable()
                    && owner.folder().path().endsWith("/" + owner.name().database() + Layout.DATABASE_SUFFIX)
                    && exists(found.site(), owner.name());
        });
    }

    /** Whether another database's table lies in the subject's default folder. */
    private static boolean isGuest(Question question, Target guest, Folder folder) {
        Target subject = question.subject();
        if (subject == null || !question.isAtHome() || guest.database().equals(subject.database())) {
            return false;
        }
        int depth = defaultFolderDepth(subject, question.folder());
        return depth > 0 && depth <= folder.segments().size();
    }

    /** Where in a path the table's default folder, {@code sales.db/orders}, ends; -1 if the path does not pass it. */
    private static int defaultFolderDepth(Target table, Folder folder) {
        List<String> path = folder.segments();
        int next = path.indexOf(table.database() + Layout.DATABASE_SUFFIX) + 1;
        return next > 0 && next < path.size() && Layout.tableIn(path.get(next)).equals(table.table()) ? next + 1 : -1;
    }

    private boolean isProtectedWhole(Question question, Site site, Target database) throws TException {
        if (!site.isRestricted() || isSubject(question, site, database) || !exists(site, database)) {
            return false;
        }
        if (!isSubjectsDatabase(question, site, database) && !allows(site, database)) {
            return true;
        }
        return site.scan().tablesIn(database).stream()
                .map(table -> Scan.tableOf(database, table))
                .anyMatch(table -> !isSubject(question, site, table) && !guards.allow(site, table));
    }

    /** A database that is the subject stands for its tables too: the guards have passed its drop. */
    private boolean isSubject(Question question, Site site, Target name) {
        Target subject = question.subject();
        return subject != null
                && isSubjectsDatabase(question, site, name)
                && (subject.table() == null || subject.table().equals(name.table()));
    }

    private boolean isSubjectsDatabase(Question question, Site site, Target name) {
        Target subject = question.subject();
        return subject != null
                && site.equals(home)
                && subject.catalog().equals(name.catalog())
                && subject.database().equals(name.database());
    }

    private boolean allows(Site site, Target name) {
        return allowed.computeIfAbsent(new Name(site, name), any -> guards.allow(site, name));
    }

    private boolean exists(Site site, Target database) throws TException {
        Boolean exists = databases.get(new Name(site, database));
        if (exists == null) {
            exists = site.scan().foldersOf(database).isPresent();
            databases.put(new Name(site, database), exists);
        }
        return exists;
    }

    private static List<Found> around(Question question) {
        return question.sites().stream()
                .flatMap(site -> site.index().around(question.folder()).stream().map(owner -> new Found(site, owner)))
                .toList();
    }

    private static Stream<Found> below(List<Site> sites, Folder folder) {
        return sites.stream().flatMap(site -> site.index().below(folder).map(owner -> new Found(site, owner)));
    }

    private static List<Found> warehousesIn(List<Site> sites, Folder folder) {
        return sites.stream()
                .flatMap(site -> site.index().warehouses().stream().map(owner -> new Found(site, owner)))
                .filter(found -> folder.mayContain(found.owner().folder()))
                .toList();
    }

    /** A stream's own iterator would collect a whole metastore's part first. */
    private static boolean any(Stream<Found> candidates, Filter<Found> test) throws TException {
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
