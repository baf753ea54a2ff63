package dev.wdproxy.runtime.location;

import dev.wdproxy.spi.Reservation;
import dev.wdproxy.spi.Target;
import dev.wdproxy.support.storage.Folder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Stream;

/**
 * An index from the folders of one metastore to the tables and databases that own them. A default folder, such as
 * {@code WAREHOUSE/sales.db/orders}, names its owners in its path, so only other folders are stored. An owner that the
 * index returns may not exist, or may have moved. Thread-safe.
 */
final class FolderIndex implements AutoCloseable {
    private static final long RESERVATION_STEP = 64 * 1024;
    private static final long HEADROOM = 8 << 20;

    private final Reservation memory;

    /** Maps each entry to the number of the scan that last saw it. */
    private final ConcurrentNavigableMap<Entry, Integer> entries = new ConcurrentSkipListMap<>(Entry.ORDER);

    private volatile Set<String> customDatabases = ConcurrentHashMap.newKeySet();
    private volatile List<Owner> warehouses = List.of();
    private int scanNumber;
    private long size;
    private long reserved;

    FolderIndex(Reservation memory) {
        this.memory = memory;
    }

    /** The warehouse folders. Each is listed as owned by the {@code default} database of its catalog. */
    List<Owner> warehouses() {
        return warehouses;
    }

    void setWarehouses(List<Owner> found) {
        warehouses = List.copyOf(found);
    }

    /** The folders that a database has if it was not given a location. */
    List<Folder> defaultFoldersOf(Target database) {
        return warehouses.stream()
                .filter(warehouse -> warehouse.name().catalog().equals(database.catalog()))
                .map(warehouse -> database.database().equals(Layout.DEFAULT_DATABASE)
                        ? warehouse.folder()
                        : warehouse.folder().child(database.database() + Layout.DATABASE_SUFFIX))
                .toList();
    }

    /** True if a database of that name is known to have a location other than its default. */
    boolean hasCustomLocation(Target database) {
        return customDatabases.contains(database.database());
    }

    /** Adds an owner. Returns false if the memory budget has no room for it. */
    boolean add(Owner owner) {
        if (isDefaultFolder(owner)) {
            return true;
        }
        Entry entry = Entry.of(owner);
        synchronized (this) {
            if (!entries.containsKey(entry) && !resize(size + entry.size())) {
                return false;
            }
            entries.put(entry, scanNumber);
            if (!owner.isTable()) {
                customDatabases.add(entry.database());
            }
            return true;
        }
    }

    private boolean isDefaultFolder(Owner owner) {
        if (!owner.isTable()) {
            return defaultFoldersOf(owner.name()).contains(owner.folder());
        }
        Owner database = new Owner(owner.name().withoutTable(), owner.folder().parent());
        return owner.depth() > 0
                && database.impliedTable(owner.folder()).equals(owner)
                && (isDefaultFolder(database) || isSeenInThisScan(database));
    }

    /**
     * An entry from an earlier scan may be stale: if the database has moved, the tables that it left behind need
     * entries of their own.
     */
    private synchronized boolean isSeenInThisScan(Owner database) {
        return entries.getOrDefault(Entry.of(database), -1) == scanNumber;
    }

    /** Starts a scan of the whole metastore. */
    synchronized void beginScan() {
        scanNumber++;
    }

    /** Evicts the entries that have not been added since {@link #beginScan}. */
    synchronized void endScan() {
        entries.values().removeIf(seen -> seen != scanNumber);
        Set<String> custom = ConcurrentHashMap.newKeySet();
        long left = 0;
        for (Entry entry : entries.keySet()) {
            left += entry.size();
            if (entry.table().isEmpty()) {
                custom.add(entry.database());
            }
        }
        customDatabases = custom;
        boolean unused = resize(left);
    }

    private boolean resize(long bytes) {
        long wanted = (bytes + RESERVATION_STEP - 1) / RESERVATION_STEP * RESERVATION_STEP;
        // Plugins reserve from the same part of the budget, so leave headroom for them.
        boolean leavesRoom = wanted <= reserved || memory.tryResize(wanted + Math.min(wanted, HEADROOM));
        if (!leavesRoom || (wanted != reserved && !memory.tryResize(wanted))) {
            return false;
        }
        reserved = wanted;
        size = bytes;
        return true;
    }

    /** The databases and indexed tables whose folder is this folder or one of its ancestors. */
    List<Owner> enclosing(Folder folder) {
        List<Owner> found = new ArrayList<>();
        for (Owner warehouse : warehouses) {
            if (warehouse.folder().mayContain(folder)) {
                found.add(warehouse);
                impliedDatabase(warehouse, folder).ifPresent(found::add);
            }
        }
        StringBuilder path = new StringBuilder("/");
        // A client chooses the length of a path, so stop as soon as no entry lies further down.
        for (int depth = 0; hasEntryUnder(path.toString()); depth++) {
            between(path.toString(), path + "\0")
                    .filter(owner -> owner.folder().mayContain(folder))
                    .forEach(found::add);
            if (depth == folder.segments().size()) {
                break;
            }
            path.append(folder.segments().get(depth)).append('/');
        }
        return found;
    }

    private boolean hasEntryUnder(String path) {
        Entry next = entries.ceilingKey(Entry.first(path));
        return next != null && next.path().startsWith(path);
    }

    private static Optional<Owner> impliedDatabase(Owner warehouse, Folder below) {
        String segment =
                below.segments().size() > warehouse.depth() ? below.segments().get(warehouse.depth()) : "";
        int end = segment.length() - Layout.DATABASE_SUFFIX.length();
        return end > 0 && segment.endsWith(Layout.DATABASE_SUFFIX)
                ? Optional.of(new Owner(
                        new Target(warehouse.name().catalog(), segment.substring(0, end), null, true),
                        warehouse.folder().child(segment)))
                : Optional.empty();
    }

    /** The indexed owners whose folder lies strictly inside this folder. */
    Stream<Owner> below(Folder folder) {
        String path = Entry.pathOf(folder);
        // '0' sorts right after '/', so this range holds every path with the prefix.
        return between(path + "\0", path.substring(0, path.length() - 1) + "0")
                .filter(owner -> folder.mayContain(owner.folder()));
    }

    private Stream<Owner> between(String first, String end) {
        return entries.subMap(Entry.first(first), Entry.first(end)).keySet().stream()
                .map(Entry::toOwner);
    }

    @Override
    public void close() {
        memory.close();
    }

    /** A compact form of {@link Owner}, which takes a third of the memory. */
    private record Entry(String path, String scheme, String authority, String catalog, String database, String table) {
        static final Comparator<Entry> ORDER = Comparator.comparing(Entry::path)
                .thenComparing(Entry::database)
                .thenComparing(Entry::table)
                .thenComparing(Entry::catalog)
                .thenComparing(Entry::scheme)
                .thenComparing(Entry::authority);

        static Entry of(Owner owner) {
            Target name = owner.name();
            return new Entry(
                    pathOf(owner.folder()),
                    owner.folder().scheme().intern(),
                    owner.folder().authority().intern(),
                    name.catalog().intern(),
                    name.database().intern(),
                    name.table() == null ? "" : name.table());
        }

        static Entry first(String path) {
            return new Entry(path, "", "", "", "", "");
        }

        static String pathOf(Folder folder) {
            return folder.segments().isEmpty() ? "/" : folder.path() + "/";
        }

        Owner toOwner() {
            List<String> segments = path.length() == 1
                    ? List.of()
                    : List.of(path.substring(1, path.length() - 1).split("/", -1));
            return new Owner(
                    new Target(catalog, database, table.isEmpty() ? null : table, true),
                    new Folder(scheme, authority, segments));
        }

        long size() {
            return 200L + path.length() + authority.length() + database.length() + table.length();
        }
    }
}
