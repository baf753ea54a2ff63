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
 * Whose folders one metastore has. A default folder, {@code WAREHOUSE/sales.db/orders}, names its owners, so only the
 * others are kept. An owner that it gives may not exist, or may have moved. Safe on any thread.
 */
final class FolderIndex implements AutoCloseable {
    private static final long STEP = 64 * 1024;
    private static final long HEADROOM = 8 << 20;

    private final Reservation memory;

    /** With the round in which each was last seen. */
    private final ConcurrentNavigableMap<Entry, Integer> entries = new ConcurrentSkipListMap<>(Entry.ORDER);

    private volatile Set<String> placedDatabases = ConcurrentHashMap.newKeySet();
    private volatile List<Owner> warehouses = List.of();
    private int round;
    private long size;
    private long reserved;

    FolderIndex(Reservation memory) {
        this.memory = memory;
    }

    /** The folders in which databases lie by default, each as the {@code default} database of its catalog. */
    List<Owner> warehouses() {
        return warehouses;
    }

    void setWarehouses(List<Owner> found) {
        warehouses = List.copyOf(found);
    }

    /** Where a database lies unless it was given a location. */
    List<Folder> defaultFoldersOf(Target database) {
        return warehouses.stream()
                .filter(warehouse -> warehouse.name().catalog().equals(database.catalog()))
                .map(warehouse -> database.database().equals(Layout.DEFAULT_DATABASE)
                        ? warehouse.folder()
                        : warehouse.folder().child(database.database() + Layout.DATABASE_SUFFIX))
                .toList();
    }

    /** Whether a database of that name is known to lie elsewhere than by default. */
    boolean isPlaced(Target database) {
        return placedDatabases.contains(database.database());
    }

    /** Returns false if there is no room for it. */
    boolean add(Owner owner) {
        if (isNamedByFolder(owner)) {
            return true;
        }
        Entry entry = Entry.of(owner);
        synchronized (this) {
            if (!entries.containsKey(entry) && !resize(size + entry.size())) {
                return false;
            }
            entries.put(entry, round);
            if (!owner.isTable()) {
                placedDatabases.add(entry.database());
            }
            return true;
        }
    }

    private boolean isNamedByFolder(Owner owner) {
        if (!owner.isTable()) {
            return defaultFoldersOf(owner.name()).contains(owner.folder());
        }
        Owner database = new Owner(owner.name().withoutTable(), owner.folder().parent());
        return owner.depth() > 0
                && database.tableToward(owner.folder()).equals(owner)
                && (isNamedByFolder(database) || isOfThisRound(database));
    }

    /** A database that has moved is forgotten at the round's end, and then no longer names the tables that it left. */
    private synchronized boolean isOfThisRound(Owner database) {
        return entries.getOrDefault(Entry.of(database), -1) == round;
    }

    /** Begins a reading of the whole metastore. */
    synchronized void beginRound() {
        round++;
    }

    /** Forgets what has not been added since the round began. */
    synchronized void endRound() {
        entries.values().removeIf(seen -> seen != round);
        Set<String> placed = ConcurrentHashMap.newKeySet();
        long left = 0;
        for (Entry entry : entries.keySet()) {
            left += entry.size();
            if (entry.table().isEmpty()) {
                placed.add(entry.database());
            }
        }
        placedDatabases = placed;
        boolean unused = resize(left);
    }

    private boolean resize(long bytes) {
        long wanted = (bytes + STEP - 1) / STEP * STEP;
        // Plugins keep their things in the same part of the budget, so the last of it is left to them.
        boolean leavesRoom = wanted <= reserved || memory.tryResize(wanted + Math.min(wanted, HEADROOM));
        if (!leavesRoom || (wanted != reserved && !memory.tryResize(wanted))) {
            return false;
        }
        reserved = wanted;
        size = bytes;
        return true;
    }

    /** The databases, and the kept tables, whose folder is this one or lies above it. */
    List<Owner> around(Folder folder) {
        List<Owner> found = new ArrayList<>();
        for (Owner warehouse : warehouses) {
            if (warehouse.folder().mayContain(folder)) {
                found.add(warehouse);
                databaseToward(warehouse, folder).ifPresent(found::add);
            }
        }
        StringBuilder path = new StringBuilder("/");
        // A client chooses the length of a path, so the walk ends where nothing lies further down.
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

    private static Optional<Owner> databaseToward(Owner warehouse, Folder below) {
        String segment =
                below.segments().size() > warehouse.depth() ? below.segments().get(warehouse.depth()) : "";
        int end = segment.length() - Layout.DATABASE_SUFFIX.length();
        return end > 0 && segment.endsWith(Layout.DATABASE_SUFFIX)
                ? Optional.of(new Owner(
                        new Target(warehouse.name().catalog(), segment.substring(0, end), null, true),
                        warehouse.folder().child(segment)))
                : Optional.empty();
    }

    /** The kept owners whose folder lies further down than this one. */
    Stream<Owner> below(Folder folder) {
        String path = Entry.pathOf(folder);
        // '0' follows '/'.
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

    /** An owner, in a third of the memory. */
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
