package dev.wdproxy.runtime.location;

import static java.util.Objects.requireNonNullElse;

import dev.wdproxy.runtime.location.FolderAuthorizer.Use;
import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.Chain;
import dev.wdproxy.spi.Change;
import dev.wdproxy.spi.Target;
import dev.wdproxy.spi.naming.Names;
import dev.wdproxy.spi.operation.Action;
import dev.wdproxy.spi.operation.HiveVersion;
import dev.wdproxy.support.storage.Folder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.hive.metastore.api.Catalog;
import org.apache.hadoop.hive.metastore.api.CreateDatabaseRequest;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.EnvironmentContext;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.PartitionSpecWithSharedSD;
import org.apache.hadoop.hive.metastore.api.PartitionWithoutSD;
import org.apache.hadoop.hive.metastore.api.RequestPartsSpec;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TException;

/**
 * Works out which folders a call makes the metastore delete or move, now or later, and has each one checked.
 *
 * <p>The call's <i>subject</i> is its first target: the table or database that it creates, alters or drops.
 *
 * @param home the metastore that the call goes to
 */
record FileEffects(
        Call call, Chain chain, PhysicalMetastore home, CurrentMetadata current, FolderAuthorizer authorizer) {
    private static final Map<Action, Effect> WITH_SUBJECT = Map.ofEntries(
            Map.entry(Action.CREATE_DATABASE, FileEffects::setDatabaseLocation),
            Map.entry(Action.ALTER_DATABASE, FileEffects::setDatabaseLocation),
            Map.entry(Action.DROP_DATABASE, FileEffects::dropDatabase),
            Map.entry(Action.CREATE_TABLE, FileEffects::createTable),
            Map.entry(Action.ADD_INDEX, FileEffects::createTable),
            Map.entry(Action.ALTER_TABLE, FileEffects::alterTable),
            Map.entry(Action.DROP_TABLE, FileEffects::dropTable),
            Map.entry(Action.DROP_INDEX, FileEffects::dropIndexes),
            Map.entry(Action.TRUNCATE_TABLE, FileEffects::truncate),
            Map.entry(Action.COMPACT, FileEffects::moveFilesOfTargets),
            Map.entry(Action.SUBMIT_FOR_CLEANUP, FileEffects::moveFilesOfTargets),
            Map.entry(Action.EXCHANGE_PARTITIONS, FileEffects::moveFilesOfTargets),
            Map.entry(Action.ADD_PARTITIONS, FileEffects::setPartitionLocations),
            Map.entry(Action.ALTER_PARTITIONS, FileEffects::setPartitionLocations),
            Map.entry(Action.RENAME_PARTITION, FileEffects::renamePartition),
            Map.entry(Action.DROP_PARTITIONS, FileEffects::dropPartitions));

    private static final Set<Action> WITHOUT_SUBJECT =
            Set.of(Action.CM_RECYCLE, Action.CREATE_CATALOG, Action.ALTER_CATALOG, Action.DROP_CATALOG);

    static boolean existFor(Action action) {
        return WITH_SUBJECT.containsKey(action) || WITHOUT_SUBJECT.contains(action);
    }

    void check() throws TException {
        Effect effect = WITH_SUBJECT.get(call.operation().action());
        if (effect == null) {
            checkWithoutSubject();
        } else if (!call.targets().isEmpty()) {
            effect.check(this, call.targets().get(0));
        }
    }

    private void checkWithoutSubject() throws TException {
        Parameters parameters = Parameters.of(call);
        authorizer.require(Use.CLAIM, parameters.get("datapath", String.class).orElse(""), null);
        for (Catalog catalog : call.find(Catalog.class)) {
            authorizer.require(Use.CLAIM, requireNonNullElse(catalog.getLocationUri(), ""), null);
        }
        Optional<String> name = parameters.get("name", String.class);
        if (call.operation().action() == Action.DROP_CATALOG && name.isPresent()) {
            authorizer.require(Use.DELETE, current.locationOfCatalog(name.get()).orElse(""), null);
        }
    }

    static List<String> databaseLocationsIn(Call call) throws TException {
        List<String> locations = new ArrayList<>();
        for (Database database : call.find(Database.class)) {
            locations.addAll(Layout.locationsOf(database));
        }
        for (CreateDatabaseRequest request : call.find(CreateDatabaseRequest.class)) {
            locations.addAll(Layout.nonEmpty(request.getLocationUri(), request.getManagedLocationUri()));
        }
        return locations;
    }

    private void setDatabaseLocation(Target database) throws TException {
        // The default database's location is treated as the warehouse, so it must not move over protected folders.
        Use use = database.database().equals(Layout.DEFAULT_DATABASE) ? Use.CLAIM : Use.DATABASE_LOCATION;
        List<String> locations = databaseLocationsIn(call);
        if (locations.isEmpty() && call.operation().action() == Action.CREATE_DATABASE && home.isRestricted()) {
            locations = toStrings(authorizer.defaultFoldersOf(database));
        }
        for (String location : locations) {
            if (!authorizer.isKnownAllowed(use, location, database) && !isUnchanged(location, database)) {
                authorizer.require(use, location, database);
            }
        }
    }

    private boolean isUnchanged(String location, Target database) throws TException {
        List<String> before = new ArrayList<>(current.locationsOf(database));
        if (!before.isEmpty()) {
            before.addAll(toStrings(authorizer.defaultFoldersOf(database)));
        }
        return before.stream().anyMatch(old -> isSame(location, old));
    }

    private void dropDatabase(Target database) throws TException {
        Parameters parameters = Parameters.of(call);
        boolean deletes = parameters.isTrue("deletedata");
        boolean cascades = parameters.isTrue("cascade");
        if (!(deletes || cascades) || current.locationsOf(database).isEmpty()) {
            return;
        }
        List<String> own = new ArrayList<>(current.locationsOf(database));
        if (deletes) {
            // Hive 4 also deletes the default folder for managed tables, which the Database struct does not name.
            if (current.translatesTables()) {
                own.addAll(toStrings(authorizer.defaultFoldersOf(database)));
            }
            for (String location : own) {
                authorizer.require(Use.DELETE, location, database);
            }
        }
        if (cascades && (deletes || hasIndexes())) {
            current.forEachTable(database, table -> {
                Target name = FolderScanner.tableOf(database, table.getTableName());
                if (deletes && Layout.ownsFiles(table)) {
                    requireAll(Use.DELETE, name, table, own);
                }
                dropIndexes(name);
            });
        }
    }

    private void createTable(Target subject) throws TException {
        for (Table table : call.find(Table.class)) {
            // Hive 4 turns purging on for any table that is created as managed, whatever its properties say.
            if (!Layout.ownsFiles(table)
                    && !("MANAGED_TABLE".equals(table.getTableType()) && current.translatesTables())) {
                continue;
            }
            Target name = nameOf(table, subject);
            String location = Layout.location(table.getSd());
            if (!location.isEmpty()) {
                authorizer.require(Use.CLAIM, location, name);
            } else if (!"VIRTUAL_VIEW".equals(table.getTableType())
                    && (home.isRestricted() || !Layout.retention(table).isEmpty())) {
                claimDefaultFolder(name);
            }
        }
    }

    private void claimDefaultFolder(Target table) throws TException {
        for (Folder database : authorizer.foldersOf(table)) {
            authorizer.require(
                    Use.CLAIM,
                    database.child(Layout.folderNameOf(String.valueOf(table.table())))
                            .toString(),
                    table);
        }
    }

    private void alterTable(Target subject) throws TException {
        boolean deletesOld = deletesOldFolder(call);
        for (Table updated : call.find(Table.class)) {
            Target name = nameOf(updated, subject);
            boolean renames = !name.qualifiedName().equals(subject.qualifiedName());
            if (renames || deletesOld || (Layout.ownsFiles(updated) && !isKnownSafe(name, updated))) {
                Optional<Table> old = current.table(subject);
                if (old.isPresent()) {
                    if (deletesOld) {
                        requireFolder(subject, old.get());
                    }
                    // Which folders a rename moves depends on the server, and on how a plugin translates the call.
                    if (renames && Layout.ownsFiles(old.get())) {
                        requireFolder(subject, old.get());
                        if (!Layout.location(old.get().getSd()).isEmpty()) {
                            claimDefaultFolder(name);
                        }
                    }
                    checkOwnedFolders(subject, old.get(), name, updated);
                }
            }
        }
    }

    /** True if the call has replication's flag that makes Hive 4 delete the old folder, for any type of table. */
    static boolean deletesOldFolder(Call alter) throws TException {
        return alter.find(EnvironmentContext.class).stream()
                .anyMatch(context -> context.isSetProperties()
                        && Boolean.parseBoolean(context.getProperties().get("REPL_DATA_LOCATION_CHANGED")));
    }

    /** True if an alter is safe whatever the table was before, so that the stored table need not be read. */
    private boolean isKnownSafe(Target name, Table updated) throws TException {
        String location = Layout.location(updated.getSd());
        return updated.getPartitionKeysSize() == 0
                && Layout.retention(updated).isEmpty()
                && (location.isEmpty() || authorizer.isKnownAllowed(Use.CLAIM, location, name));
    }

    /**
     * Checks the folders whose files the table owns after an alter, or which the alter makes the metastore clean up.
     */
    private void checkOwnedFolders(Target subject, Table old, Target name, Table updated) throws TException {
        if (!Layout.ownsFiles(updated)) {
            return;
        }
        String before = Layout.location(old.getSd());
        String after = Layout.location(updated.getSd());
        boolean wasOwner = Layout.ownsFiles(old);
        if (!after.isEmpty() && !(wasOwner && Layout.isWithin(after, before))) {
            authorizer.require(Use.CLAIM, after, name);
        }
        if (!wasOwner) {
            // The old folder matters only if the table stays there, or leaves partitions behind.
            Table owning = old.deepCopy();
            if (!after.isEmpty()) {
                owning.setSd(updated.getSd());
            }
            requireAll(Use.CLAIM, subject, owning, after.isEmpty() ? List.of() : List.of(after));
        } else if (!Layout.cleanupSettings(updated).isEmpty()
                && !Layout.cleanupSettings(updated).equals(Layout.cleanupSettings(old))) {
            requireAll(Use.DELETE, subject, old, List.of());
        }
    }

    private void dropTable(Target subject) throws TException {
        if (Parameters.of(call).isTrue("deletedata")) {
            Optional<Table> table = current.table(subject).filter(Layout::ownsFiles);
            if (table.isPresent()) {
                requireAll(Use.DELETE, subject, table.get(), List.of());
            }
        }
        dropIndexes(subject);
    }

    /**
     * Hive 2 deletes an index table's files, even if it is external, when the index or the indexed table is dropped.
     */
    private void dropIndexes(Target subject) throws TException {
        if (subject.table() != null && hasIndexes()) {
            for (Target name : current.indexTablesOf(subject)) {
                Optional<Table> table = current.table(name);
                if (table.isPresent()) {
                    requireAll(useOf(table.get()), name, table.get(), List.of());
                }
            }
        }
    }

    private boolean hasIndexes() throws TException {
        return chain.version(call) == HiveVersion.V2_3;
    }

    /** Hive truncates external tables too. */
    private void truncate(Target subject) throws TException {
        List<String> names = Parameters.of(call).strings("partnames");
        Optional<Table> table = current.table(subject);
        if (table.isPresent() && (names.isEmpty() || table.get().getPartitionKeysSize() == 0)) {
            requireAll(useOf(table.get()), subject, table.get(), List.of());
        } else if (table.isPresent()) {
            current.forEachPartition(subject, names, partitionCheck(useOf(table.get()), subject, List.of()));
        }
    }

    /** An exchange moves files between the two tables' folders, whatever locations the partitions have. */
    private void moveFilesOfTargets(Target subject) throws TException {
        for (Target name : call.targets()) {
            Optional<Table> table = current.table(name);
            if (table.isPresent()) {
                requireFolder(name, table.get());
            }
        }
    }

    private void setPartitionLocations(Target subject) throws TException {
        PartitionLocations claims = new PartitionLocations(subject, current, authorizer);
        boolean mayExist = call.operation().action() != Action.ADD_PARTITIONS;
        Call unused = call.edit(Partition.class, partition -> claims.check(partition, mayExist))
                .edit(PartitionSpecWithSharedSD.class, shared -> {
                    for (PartitionWithoutSD partition :
                            requireNonNullElse(shared.getPartitions(), List.<PartitionWithoutSD>of())) {
                        claims.check(
                                Layout.location(shared.getSd()) + requireNonNullElse(partition.getRelativePath(), ""));
                    }
                });
    }

    /** A rename without the old partition values is a plain alter. */
    private void renamePartition(Target subject) throws TException {
        List<String> values = Parameters.of(call).strings("partvals");
        if (values.isEmpty()) {
            setPartitionLocations(subject);
            return;
        }
        Optional<Table> table = current.table(subject).filter(Layout::movesPartitions);
        if (table.isPresent()) {
            requireFolder(subject, table.get());
            List<String> checked = List.of(Layout.location(table.get().getSd()));
            Optional<Partition> old = current.partition(subject, values);
            if (old.isPresent()) {
                partitionCheck(useOf(table.get()), subject, checked).apply(old.get());
            }
        }
    }

    private void dropPartitions(Target subject) throws TException {
        Parameters parameters = Parameters.of(call);
        if (!parameters.isTrue("deletedata")
                || current.table(subject).filter(Layout::ownsFiles).isEmpty()) {
            return;
        }
        Change<Partition> check = partitionCheck(Use.DELETE, subject, List.of());
        List<Partition> named = new ArrayList<>();
        if (!parameters.strings("partvals").isEmpty()) {
            current.partition(subject, parameters.strings("partvals")).ifPresent(named::add);
        }
        Optional<String> name = parameters.get("partname", String.class);
        if (name.isPresent()) {
            current.partition(subject, name.get()).ifPresent(named::add);
        }
        for (Partition partition : named) {
            check.apply(partition);
        }
        RequestPartsSpec parts = parameters.get("parts", RequestPartsSpec.class).orElse(null);
        if (parts != null && parts.isSetNames()) {
            current.forEachPartition(subject, parts.getNames(), check);
        } else if (parts != null && parts.isSetExprs()) {
            current.forEachMatch(subject, parts.getExprs(), check);
        }
    }

    private void requireFolder(Target name, Table table) throws TException {
        authorizer.require(useOf(table), Layout.location(table.getSd()), name);
    }

    /** Checks the folders of a table and of its partitions, skipping those inside an already checked folder. */
    private void requireAll(Use use, Target name, Table table, List<String> alreadyChecked) throws TException {
        String own = Layout.location(table.getSd());
        List<String> checked = new ArrayList<>(alreadyChecked);
        if (alreadyChecked.stream().noneMatch(outer -> Layout.isWithin(own, outer))) {
            authorizer.require(use, own, name);
            checked.add(own);
        }
        if (table.getPartitionKeysSize() > 0) {
            current.forEachPartition(name, partitionCheck(use, name, checked));
        }
    }

    private Change<Partition> partitionCheck(Use use, Target table, List<String> alreadyChecked) {
        return partition -> {
            for (String location : Layout.locationsOf(partition)) {
                if (alreadyChecked.stream().noneMatch(outer -> Layout.isWithin(location, outer))) {
                    authorizer.require(use, location, table);
                }
            }
        };
    }

    private static Use useOf(Table table) {
        return Layout.ownsFiles(table) ? Use.DELETE : Use.CLAIM;
    }

    static Target nameOf(Table table, Target subject) {
        return new Target(
                subject.catalog(),
                table.isSetDbName() ? Names.canonical(table.getDbName()) : subject.database(),
                table.isSetTableName() ? Names.canonical(table.getTableName()) : subject.table(),
                true);
    }

    private static boolean isSame(String one, String other) {
        return Layout.isWithin(one, other) && Layout.isWithin(other, one);
    }

    private static List<String> toStrings(List<Folder> folders) {
        return folders.stream().map(Folder::toString).toList();
    }

    @FunctionalInterface
    private interface Effect {
        void check(FileEffects effects, Target subject) throws TException;
    }
}
