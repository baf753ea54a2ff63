package dev.wdproxy.plugin.glue;

import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.naming.Names;
import dev.wdproxy.support.storage.Folder;
import dev.wdproxy.support.table.TableParameters;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides, for one call and before anything changes, which folders of a database wd may delete or move. Clients set
 * every location, so none is taken on trust. No refusal names another table or database, which may be hidden.
 */
final class ManagedFolders {
    private static final Logger LOG = LoggerFactory.getLogger(ManagedFolders.class);

    private final Api api;
    private final Warehouse warehouse;
    private final String database;
    private final Map<String, List<Occupant>> tables = new HashMap<>();
    private final Set<String> denied = new HashSet<>();
    private @Nullable Map<String, Optional<Folder>> databases;

    private record Occupant(String table, Folder folder) {}

    ManagedFolders(Api api, String database) {
        this.api = api;
        this.database = database;
        warehouse = api.catalog().warehouse();
    }

    /** Whether a metastore would delete and move its files. */
    static boolean isManaged(Table table) {
        // Glue's own materialized views are Iceberg tables.
        boolean isHivesView = table.getTableType().equals("MATERIALIZED_VIEW")
                && !table.getParameters().containsKey(Commits.LOCATION);
        return (table.getTableType().equals("MANAGED_TABLE") || isHivesView)
                && !TableParameters.isTrue(table, "EXTERNAL")
                && table.getSd().isSetLocation();
    }

    /** What to delete once a table is dropped. */
    List<Folder> ofTable(Table table) throws TException {
        if (!isManaged(table) || !deletes(table)) {
            return List.of();
        }
        Folder own = claim(table.getTableName(), table.getSd().getLocation());
        List<Folder> folders = new ArrayList<>(List.of(own));
        for (String location : locationsOf(new Partitions(api, table).select(Selection.ALL, false))) {
            if (Warehouse.folderAt(location).filter(own::contains).isEmpty()) {
                folders.add(claim(table.getTableName(), location));
            }
        }
        return folders;
    }

    /** What to delete once these partitions are dropped. */
    List<Folder> ofPartitions(Table table, Found partitions) throws TException {
        return isManaged(table) && !partitions.all().isEmpty() && deletes(table)
                ? claimPartitions(table, partitions)
                : List.of();
    }

    List<Folder> claimPartitions(Table table, Found partitions) throws TException {
        Optional<Folder> own = Warehouse.folderAt(table.getSd().getLocation());
        List<Folder> folders = new ArrayList<>();
        for (String location : locationsOf(partitions)) {
            Folder folder = claim(table.getTableName(), location);
            if (own.filter(folder::contains).isPresent()) {
                throw refusal(location, "it holds the whole table");
            }
            folders.add(folder);
        }
        return folders;
    }

    /** What to delete once the database is dropped with these tables. Its own folder stays unless it is surely its own. */
    List<Folder> ofDatabase(@Nullable String location, List<Table> dropped) throws TException {
        // These go too, so they stand in nobody's way.
        tables.put(database, List.of());
        List<Folder> folders = new ArrayList<>();
        for (Table table : dropped) {
            folders.addAll(ofTable(table));
        }
        if (warehouse.managedFiles() == Glue.ManagedFiles.DELETE) {
            Folder own = Warehouse.folderAt(location).orElse(null);
            if (own != null && warehouse.isInside(own) && !isShared(null, own)) {
                folders.add(own);
            }
        }
        return folders;
    }

    private boolean deletes(Table table) throws CallRefusedException {
        String subject = Names.quoted(table.getDbName() + "." + table.getTableName());
        if (warehouse.managedFiles() == Glue.ManagedFiles.REFUSE) {
            throw new CallRefusedException("table " + subject + " is managed, and Glue deletes no files, so its rows"
                    + " would come back if it were made again. Set glue-managed-files to delete or keep in the"
                    + " metastore's entry");
        }
        if (warehouse.managedFiles() == Glue.ManagedFiles.KEEP) {
            LOG.warn(
                    "A drop concerns the managed table {}, but its files stay at {}",
                    subject,
                    Names.quoted(table.getSd().getLocation()));
        }
        return warehouse.managedFiles() == Glue.ManagedFiles.DELETE;
    }

    /** The folder at a location, if it is for that table to fill and to empty. */
    Folder claim(String table, String location) throws TException {
        if (warehouse.managedFiles() != Glue.ManagedFiles.DELETE) {
            throw refusal(location, "that needs glue-managed-files: delete in the metastore's entry");
        }
        Folder folder = Warehouse.folderAt(location)
                .orElseThrow(() -> refusal(location, "it is no plain file:, s3:// or s3a:// location"));
        if (!warehouse.isInside(folder)) {
            throw refusal(location, "it is not under glue-locations");
        }
        Folder parent = locationOf(database).orElse(null);
        if (parent == null || !parent.isAbove(folder)) {
            throw refusal(location, "it is not under its database's location");
        }
        if (isShared(table, folder)) {
            throw refusal(location, "another table or database has files there");
        }
        return folder;
    }

    /** The same for the two ends of a rename. */
    static void requireMovable(Folder from, Folder to) throws TException {
        if (!from.isLocal() || !to.isLocal()) {
            throw refusal(from.toString(), "S3 cannot move a folder in one step");
        }
        try {
            if (Warehouse.LOCAL.measure(to).isPresent()) {
                throw refusal(from.toString(), "their new folder exists already");
            }
        } catch (IOException e) {
            throw Warehouse.failure("list", to, e);
        }
    }

    private boolean isShared(@Nullable String table, Folder folder) throws TException {
        Folder home = locationOf(database).orElse(folder);
        // A client may have laid its database over anybody's tables. Listing them all is slow, so only then is it done.
        boolean chosen = !home.toString().endsWith(PartitionNames.escape(database) + ".db");
        for (String name : databases().keySet()) {
            boolean isHome = name.equals(database);
            Optional<Folder> location = locationOf(name);
            if (!isHome
                    && location.filter(
                                    other -> folder.contains(other) || (other.contains(folder) && home.isAbove(other)))
                            .isPresent()) {
                return true;
            }
            boolean holds = location.filter(other -> other.contains(folder)).isPresent();
            for (Occupant occupant : holds || chosen ? occupants(name, holds) : List.<Occupant>of()) {
                // A table over its whole database, as a crawler may make, does not keep out what belongs there.
                boolean yields = (isHome && occupant.table().equals(table))
                        || ((isHome || !chosen)
                                && location.filter(occupant.folder()::contains).isPresent());
                if (!yields && (occupant.folder().contains(folder) || folder.contains(occupant.folder()))) {
                    return true;
                }
            }
        }
        return false;
    }

    private Optional<Folder> locationOf(String name) throws TException {
        return databases().getOrDefault(name, Optional.empty());
    }

    private Map<String, Optional<Folder>> databases() throws TException {
        if (databases == null) {
            Map<String, Optional<Folder>> all = new TreeMap<>();
            Databases.locations(api).forEach((name, location) -> all.put(name, asHadoopReads(location)));
            databases = all;
        }
        return databases;
    }

    private List<Occupant> occupants(String name, boolean required) throws TException {
        List<Occupant> known = tables.get(name);
        if (known == null || (required && denied.contains(name))) {
            known = listable(name, required).stream()
                    .flatMap(table -> Stream.concat(
                                    Stream.ofNullable(table.getSd().getLocation()), TableWrites.pathOf(table).stream())
                            .flatMap(location -> asHadoopReads(location).stream())
                            .map(folder -> new Occupant(table.getTableName(), folder)))
                    .toList();
            tables.put(name, known);
        }
        return known;
    }

    /** wd may be denied much of a catalog, which is a reason to stop only where a database holds the folder. */
    private List<Table> listable(String name, boolean required) throws TException {
        try {
            return TableReads.all(api, name);
        } catch (NoSuchObjectException dropped) {
            return List.of();
        } catch (MetaException e) {
            if (name.equals(database)) {
                throw e;
            }
            if (!required && Errors.isDenial(e)) {
                denied.add(name);
                return List.of();
            }
            LOG.warn("A drop or rename cannot list a neighbouring database: {}", e.getMessage());
            throw new MetaException("Glue cannot list the tables of another database, so wd cannot tell whose files"
                    + " are in this folder; wd's log has the cause");
        }
    }

    /** For the folders that are to be spared: a careless spelling, such as a doubled slash, still means one. */
    private static Optional<Folder> asHadoopReads(String location) {
        return Folder.resolve(location).or(() -> Folder.parse(location));
    }

    private static List<String> locationsOf(Found partitions) {
        return partitions.toHive(-1).stream()
                .flatMap(partition -> Stream.ofNullable(partition.getSd().getLocation()))
                .toList();
    }

    /** Runs after Glue has made its change, which it might have refused. */
    void delete(List<Folder> folders, String done) throws TException {
        for (Folder folder : folders) {
            try {
                warehouse.storageOf(folder).delete(folder);
            } catch (IOException e) {
                throw Batches.partial(api, done + ", but files remain", Warehouse.failure("delete", folder, e));
            }
        }
    }

    /** Removes the folders, such as {@code year=2024}, that a table's partitions have left empty. */
    void prune(Table table, List<Folder> left) {
        Folder own = Warehouse.folderAt(table.getSd().getLocation()).orElse(null);
        for (Folder parent : left.stream().map(Folder::parent).distinct().toList()) {
            try {
                Folder next = parent;
                while (own != null
                        && own.isAbove(next)
                        && warehouse.isInside(next)
                        && warehouse.storageOf(next).deleteIfEmpty(next)) {
                    next = next.parent();
                }
            } catch (IOException e) {
                LOG.warn("{}", Warehouse.failure("tidy", parent, e).getMessage());
            }
        }
    }

    private static CallRefusedException refusal(String location, String reason) {
        return new CallRefusedException(
                "wd does not delete or move the files at " + Names.quoted(location) + ": " + reason);
    }
}
