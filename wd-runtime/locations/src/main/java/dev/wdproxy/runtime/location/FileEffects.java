package dev.wdproxy.runtime.location;

import static java.util.Objects.requireNonNullElse;

import dev.wdproxy.runtime.location.Judge.Use;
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

/** Which folders each action has a metastore delete or move, now or later. It puts each before the judge. */
record FileEffects(Call call, Chain chain, Site home, Stored stored, Judge judge) {
    private static final Map<Action, Effect> OF_SUBJECT = Map.ofEntries(
            Map.entry(Action.CREATE_DATABASE, FileEffects::placeDatabase),
            Map.entry(Action.ALTER_DATABASE, FileEffects::placeDatabase),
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
            Map.entry(Action.ADD_PARTITIONS, FileEffects::placePartitions),
            Map.entry(Action.ALTER_PARTITIONS, FileEffects::placePartitions),
            Map.entry(Action.RENAME_PARTITION, FileEffects::renamePartition),
            Map.entry(Action.DROP_PARTITIONS, FileEffects::dropPartitions));

    private static final Set<Action> WITHOUT_SUBJECT =
            Set.of(Action.CM_RECYCLE, Action.CREATE_CATALOG, Action.ALTER_CATALOG, Action.DROP_CATALOG);

    static boolean has(Action action) {
        return OF_SUBJECT.containsKey(action) || WITHOUT_SUBJECT.contains(action);
    }

    void check() throws TException {
        Effect effect = OF_SUBJECT.get(call.operation().action());
        if (effect == null) {
            withoutSubject();
        } else if (!call.targets().isEmpty()) {
            effect.check(this, call.targets().get(0));
        }
    }

    private void withoutSubject() throws TException {
        Parameters parameters = Parameters.of(call);
        judge.require(Use.CLAIM, parameters.get("datapath", String.class).orElse(""), null);
        for (Catalog catalog : call.find(Catalog.class)) {
            judge.require(Use.CLAIM, requireNonNullElse(catalog.getLocationUri(), ""), null);
        }
        Optional<String> name = parameters.get("name", String.class);
        if (call.operation().action() == Action.DROP_CATALOG && name.isPresent()) {
            judge.require(Use.EMPTY, stored.locationOfCatalog(name.get()).orElse(""), null);
        }
    }

    static List<String> databaseLocationsIn(Call call) throws TException {
        List<String> locations = new ArrayList<>();
        for (Database database : call.find(Database.class)) {
            locations.addAll(Layout.locationsOf(database));
        }
        for (CreateDatabaseRequest request : call.find(CreateDatabaseRequest.class)) {
            locations.addAll(Layout.given(request.getLocationUri(), request.getManagedLocationUri()));
        }
        return locations;
    }

    private void placeDatabase(Target database) throws TException {
        // Where default lies is taken for the warehouse, so it must not be moved over another's.
        Use use = database.database().equals(Layout.DEFAULT_DATABASE) ? Use.CLAIM : Use.SETTLE;
        List<String> locations = databaseLocationsIn(call);
        if (locations.isEmpty() && call.operation().action() == Action.CREATE_DATABASE && home.isRestricted()) {
            locations = texts(judge.defaultFoldersOf(database));
        }
        for (String location : locations) {
            if (!judge.isPlainlyFree(use, location, database) && !isWhereItWas(location, database)) {
                judge.require(use, location, database);
            }
        }
    }

    private boolean isWhereItWas(String location, Target database) throws TException {
        List<String> before = new ArrayList<>(stored.locationsOf(database));
        if (!before.isEmpty()) {
            before.addAll(texts(judge.defaultFoldersOf(database)));
        }
        return before.stream().anyMatch(old -> isSame(location, old));
    }

    private void dropDatabase(Target database) throws TException {
        Parameters parameters = Parameters.of(call);
        boolean deletes = parameters.isOn("deletedata");
        boolean cascades = parameters.isOn("cascade");
        if (!(deletes || cascades) || stored.locationsOf(database).isEmpty()) {
            return;
        }
        List<String> own = new ArrayList<>(stored.locationsOf(database));
        if (deletes) {
            // Hive 4 also deletes the default folder for managed tables, which the database does not name.
            if (stored.translates()) {
                own.addAll(texts(judge.defaultFoldersOf(database)));
            }
            for (String location : own) {
                judge.require(Use.EMPTY, location, database);
            }
        }
        if (cascades && (deletes || hasIndexes())) {
            stored.forEachTable(database, table -> {
                Target name = Scan.tableOf(database, table.getTableName());
                if (deletes && Layout.ownsFiles(table)) {
                    requireAll(Use.EMPTY, name, table, own);
                }
                dropIndexes(name);
            });
        }
    }

    private void createTable(Target subject) throws TException {
        for (Table table : call.find(Table.class)) {
            // Hive 4 has whatever is created as managed purge, whatever its properties say.
            if (!Layout.ownsFiles(table) && !("MANAGED_TABLE".equals(table.getTableType()) && stored.translates())) {
                continue;
            }
            Target name = nameOf(table, subject);
            String location = Layout.location(table.getSd());
            if (!location.isEmpty()) {
                judge.require(Use.CLAIM, location, name);
            } else if (!"VIRTUAL_VIEW".equals(table.getTableType())
                    && (home.isRestricted() || !Layout.retention(table).isEmpty())) {
                claimDefaultFolder(name);
            }
        }
    }

    private void claimDefaultFolder(Target table) throws TException {
        for (Folder database : judge.foldersOf(table)) {
            judge.require(
                    Use.CLAIM,
                    database.child(Layout.segmentOf(String.valueOf(table.table())))
                            .toString(),
                    table);
        }
    }

    private void alterTable(Target subject) throws TException {
        boolean deletesOld = deletesOldFolder(call);
        for (Table next : call.find(Table.class)) {
            Target name = nameOf(next, subject);
            boolean renames = !name.qualifiedName().equals(subject.qualifiedName());
            if (renames || deletesOld || (Layout.ownsFiles(next) && !isPlainlyHarmless(name, next))) {
                Optional<Table> old = stored.table(subject);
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
                    tieToFiles(subject, old.get(), name, next);
                }
            }
        }
    }

    /** Replication's mark has Hive 4 delete the old folder, of any kind of table. */
    static boolean deletesOldFolder(Call alter) throws TException {
        return alter.find(EnvironmentContext.class).stream()
                .anyMatch(context -> context.isSetProperties()
                        && Boolean.parseBoolean(context.getProperties().get("REPL_DATA_LOCATION_CHANGED")));
    }

    private boolean isPlainlyHarmless(Target name, Table next) throws TException {
        String location = Layout.location(next.getSd());
        return next.getPartitionKeysSize() == 0
                && Layout.retention(next).isEmpty()
                && (location.isEmpty() || judge.isPlainlyFree(Use.CLAIM, location, name));
    }

    private void tieToFiles(Target subject, Table old, Target name, Table next) throws TException {
        if (!Layout.ownsFiles(next)) {
            return;
        }
        String before = Layout.location(old.getSd());
        String after = Layout.location(next.getSd());
        boolean wasOwner = Layout.ownsFiles(old);
        if (!after.isEmpty() && !(wasOwner && Layout.isWithin(after, before))) {
            judge.require(Use.CLAIM, after, name);
        }
        if (!wasOwner) {
            // The old folder matters only if the table stays there, or leaves partitions behind.
            Table tied = old.deepCopy();
            if (!after.isEmpty()) {
                tied.setSd(next.getSd());
            }
            requireAll(Use.CLAIM, subject, tied, after.isEmpty() ? List.of() : List.of(after));
        } else if (!Layout.upkeep(next).isEmpty() && !Layout.upkeep(next).equals(Layout.upkeep(old))) {
            requireAll(Use.EMPTY, subject, old, List.of());
        }
    }

    private void dropTable(Target subject) throws TException {
        if (Parameters.of(call).isOn("deletedata")) {
            Optional<Table> table = stored.table(subject).filter(Layout::ownsFiles);
            if (table.isPresent()) {
                requireAll(Use.EMPTY, subject, table.get(), List.of());
            }
        }
        dropIndexes(subject);
    }

    /** Hive 2 deletes the files of an index's table, even an external one, with the index or with the table indexed. */
    private void dropIndexes(Target subject) throws TException {
        if (subject.table() != null && hasIndexes()) {
            for (Target name : stored.indexTablesOf(subject)) {
                Optional<Table> table = stored.table(name);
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
        List<String> names = Parameters.of(call).texts("partnames");
        Optional<Table> table = stored.table(subject);
        if (table.isPresent() && (names.isEmpty() || table.get().getPartitionKeysSize() == 0)) {
            requireAll(useOf(table.get()), subject, table.get(), List.of());
        } else if (table.isPresent()) {
            stored.forEachPartition(subject, names, requiring(useOf(table.get()), subject, List.of()));
        }
    }

    /** An exchange moves from one table's folder to the other's, wherever the partitions say that they are. */
    private void moveFilesOfTargets(Target subject) throws TException {
        for (Target name : call.targets()) {
            Optional<Table> table = stored.table(name);
            if (table.isPresent()) {
                requireFolder(name, table.get());
            }
        }
    }

    private void placePartitions(Target subject) throws TException {
        PartitionClaims claims = new PartitionClaims(subject, stored, judge);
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

    /** Without the old values it is an alter. */
    private void renamePartition(Target subject) throws TException {
        List<String> values = Parameters.of(call).texts("partvals");
        if (values.isEmpty()) {
            placePartitions(subject);
            return;
        }
        Optional<Table> table = stored.table(subject).filter(Layout::movesPartitions);
        if (table.isPresent()) {
            requireFolder(subject, table.get());
            List<String> judged = List.of(Layout.location(table.get().getSd()));
            Optional<Partition> old = stored.partition(subject, values);
            if (old.isPresent()) {
                requiring(useOf(table.get()), subject, judged).apply(old.get());
            }
        }
    }

    private void dropPartitions(Target subject) throws TException {
        Parameters parameters = Parameters.of(call);
        if (!parameters.isOn("deletedata")
                || stored.table(subject).filter(Layout::ownsFiles).isEmpty()) {
            return;
        }
        Change<Partition> check = requiring(Use.EMPTY, subject, List.of());
        List<Partition> named = new ArrayList<>();
        if (!parameters.texts("partvals").isEmpty()) {
            stored.partition(subject, parameters.texts("partvals")).ifPresent(named::add);
        }
        Optional<String> name = parameters.get("partname", String.class);
        if (name.isPresent()) {
            stored.partition(subject, name.get()).ifPresent(named::add);
        }
        for (Partition partition : named) {
            check.apply(partition);
        }
        RequestPartsSpec parts = parameters.get("parts", RequestPartsSpec.class).orElse(null);
        if (parts != null && parts.isSetNames()) {
            stored.forEachPartition(subject, parts.getNames(), check);
        } else if (parts != null && parts.isSetExprs()) {
            stored.forEachMatch(subject, parts.getExprs(), check);
        }
    }

    private void requireFolder(Target name, Table table) throws TException {
        judge.require(useOf(table), Layout.location(table.getSd()), name);
    }

    /** A table's folder and those of its partitions, but for what lies in folders that have passed. */
    private void requireAll(Use use, Target name, Table table, List<String> passed) throws TException {
        String own = Layout.location(table.getSd());
        List<String> judged = new ArrayList<>(passed);
        if (passed.stream().noneMatch(outer -> Layout.isWithin(own, outer))) {
            judge.require(use, own, name);
            judged.add(own);
        }
        if (table.getPartitionKeysSize() > 0) {
            stored.forEachPartition(name, requiring(use, name, judged));
        }
    }

    private Change<Partition> requiring(Use use, Target table, List<String> passed) {
        return partition -> {
            for (String location : Layout.locationsOf(partition)) {
                if (passed.stream().noneMatch(outer -> Layout.isWithin(location, outer))) {
                    judge.require(use, location, table);
                }
            }
        };
    }

    private static Use useOf(Table table) {
        return Layout.ownsFiles(table) ? Use.EMPTY : Use.CLAIM;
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

    private static List<String> texts(List<Folder> folders) {
        return folders.stream().map(Folder::toString).toList();
    }

    @FunctionalInterface
    private interface Effect {
        void check(FileEffects effects, Target subject) throws TException;
    }
}
