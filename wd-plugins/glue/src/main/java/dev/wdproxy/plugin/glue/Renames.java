package dev.wdproxy.plugin.glue;

import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.MetastoreUnavailableException;
import dev.wdproxy.support.storage.Folder;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsObj;
import org.apache.hadoop.hive.metastore.api.InvalidOperationException;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.rename_partition_args;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.glue.model.PartitionInput;

/**
 * Glue renames nothing, so a table or partition is made under its new name, and the old one is deleted last. If a step
 * fails, those before it are undone. If its outcome is unknown, nothing is, since the copy may be all that is left.
 */
final class Renames {
    private final Api api;
    private final Deque<Step> undo = new ArrayDeque<>();

    private interface Step {
        void run() throws TException;
    }

    private record Move(Folder from, Folder to) {
        void run() throws TException {
            try {
                Warehouse.LOCAL.move(from, to);
            } catch (IOException e) {
                throw Warehouse.failure("move", from, e);
            }
        }
    }

    private Renames(Api api) {
        this.api = api;
    }

    static void declare(Methods methods) {
        methods.act(rename_partition_args.class, (api, call) -> {
            Partition next = Methods.required(call.getNew_part(), "the partition");
            PartitionWrites.requireOf(call.getDb_name(), call.getTbl_name(), List.of(next));
            new Renames(api)
                    .partition(Partitions.of(api, call.getDb_name(), call.getTbl_name()), call.getPart_vals(), next);
        });
    }

    static void table(Api api, String database, String name, Table next, Map<String, String> context)
            throws TException {
        new Renames(api).table(database, name, next, context);
    }

    private void table(String database, String name, Table next, Map<String, String> context) throws TException {
        var stored = TableReads.stored(api, database, name);
        Table current = ToHive.table(database, stored);
        TableWrites.checkAlter(stored, current, next, context);
        Object unused = Databases.get(api, next.getDbName());
        if (TableReads.find(api, next.getDbName(), next.getTableName()).isPresent()) {
            // Iceberg looks for these words.
            throw new InvalidOperationException(
                    "new table " + next.getDbName() + "." + next.getTableName() + " already exists");
        }
        Move move = relocate(current, next);
        List<PartitionInput> partitions = new ArrayList<>();
        for (var old : new Partitions(api, current).select(Selection.ALL, true).all()) {
            Partition partition = ToHive.partition(next, old);
            Accuracy.forgetColumns(partition.getParameters());
            Optional<Folder> folder = move == null
                    ? Optional.empty()
                    : Warehouse.folderAt(partition.getSd().getLocation());
            if (move != null && folder.filter(move.from()::contains).isPresent()) {
                List<String> path = folder.get().segments();
                String rest =
                        String.join("/", path.subList(move.from().segments().size(), path.size()));
                partition.getSd().setLocation(PartitionNames.under(next.getSd().getLocation(), rest));
            }
            partitions.add(ToGlue.partition(partition, old));
        }
        Accuracy.forgetColumns(next.getParameters());
        try {
            TableWrites.insert(api, next, stored);
            undo.push(() -> TableWrites.delete(api, next));
            unused = PartitionWrites.insert(api, next, partitions, false);
            copyStatistics(current, next);
            fence(stored, current);
            run(move);
            TableWrites.delete(api, current);
        } catch (TException e) {
            throw undone(e);
        }
    }

    /** As in Hive, a managed table's folder follows its name, unless it was chosen by hand. */
    private @Nullable Move relocate(Table current, Table next) throws TException {
        if (!ManagedFolders.isManaged(current)) {
            return null;
        }
        String from = current.getSd().getLocation();
        if (!isSame(from, next.getSd().getLocation()) || !isSame(from, Databases.defaultLocation(api, current))) {
            // Spark has pointed its own parameter at the folder that a metastore would move the files to.
            if (!pathOf(current).equals(pathOf(next))
                    && isSame(from, next.getSd().getLocation())) {
                throw new CallRefusedException("the files of " + TableReads.subject(current)
                        + " are not in its default folder, so they would not follow it to its new path");
            }
            return null;
        }
        String to = Databases.defaultLocation(api, next);
        if (to == null) {
            throw Databases.needsLocation(next);
        }
        Move move = new Move(
                new ManagedFolders(api, current.getDbName()).claim(current.getTableName(), from),
                new ManagedFolders(api, next.getDbName()).claim(next.getTableName(), to));
        ManagedFolders.requireMovable(move.from(), move.to());
        next.getSd().setLocation(to);
        return move;
    }

    private static Optional<String> pathOf(Table table) {
        return TableWrites.pathOf(table).map(Renames::spelling);
    }

    private static boolean isSame(String one, @Nullable String other) {
        return other != null && spelling(one).equals(spelling(other));
    }

    private static String spelling(String location) {
        return Warehouse.folderAt(location).map(Folder::toString).orElse(location.replaceFirst("/$", ""));
    }

    private void copyStatistics(Table from, Table to) throws TException {
        List<String> columns =
                Statistics.unchanged(from.getSd().getCols(), to.getSd().getCols());
        List<ColumnStatisticsObj> found = new StoredStatistics(api, from, List.of()).read(columns);
        new StoredStatistics(api, to, List.of()).write(found);
    }

    /**
     * Glue cannot delete a table only if it is unchanged, but it can update it so. Without its metadata's location the
     * old name takes no commit that the copy would lack.
     */
    private void fence(software.amazon.awssdk.services.glue.model.Table stored, Table current) throws TException {
        Table fenced = current.deepCopy();
        fenced.getParameters().remove(Commits.LOCATION);
        TableWrites.update(api, fenced, stored, true);
        undo.push(() -> TableWrites.update(
                api, current, TableReads.stored(api, current.getDbName(), current.getTableName()), true));
    }

    private void partition(Partitions partitions, @Nullable List<String> values, Partition next) throws TException {
        Table table = partitions.table();
        var stored = partitions
                .namedLike(List.of(partitions.checked(values)))
                .closestTo(partitions.checked(values))
                .orElseThrow(() -> new InvalidOperationException(
                        "Unable to rename partition because old partition does not exist"));
        if (!partitions
                .namedLike(List.of(partitions.checked(next.getValues())))
                .all()
                .isEmpty()) {
            throw new InvalidOperationException("Partition already exists: " + next.getValues());
        }
        Partition current = ToHive.partition(table, stored);
        if (!next.isSetSd()) {
            next.setSd(current.getSd());
        }
        String location = current.getSd().getLocation();
        ManagedFolders folders = new ManagedFolders(api, table.getDbName());
        Move move = null;
        if (ManagedFolders.isManaged(table) && location != null) {
            location = PartitionNames.under(table.getSd().getLocation(), PartitionNames.of(table, next.getValues()));
            move = new Move(
                    folders.claimPartitions(table, new Found(table, List.of(stored)))
                            .get(0),
                    folders.claim(table.getTableName(), location));
            if (move.from().equals(move.to())) {
                move = null;
            } else {
                ManagedFolders.requireMovable(move.from(), move.to());
            }
        }
        next.getSd().setLocation(location);
        next.setParameters(TableWrites.stamped(next.getParameters()));
        Accuracy.forgetColumns(next.getParameters());
        try {
            Object unused = PartitionWrites.insert(api, table, List.of(ToGlue.partition(next, stored)), false);
            undo.push(() -> PartitionDrops.delete(partitions, List.of(next.getValues()), false));
            run(move);
            PartitionDrops.delete(partitions, List.of(stored.values()), false);
        } catch (TException e) {
            throw undone(e);
        }
        if (move != null) {
            folders.prune(table, List.of(move.from()));
        }
    }

    private void run(@Nullable Move move) throws TException {
        if (move != null) {
            move.run();
            undo.push(new Move(move.to(), move.from())::run);
        }
    }

    private TException undone(TException cause) {
        String left = "both names may exist, so check the files before you drop either";
        if (cause instanceof MetastoreUnavailableException lost && lost.isOutcomeUnknown()) {
            return Batches.partial(api, left, cause);
        }
        try {
            while (!undo.isEmpty()) {
                undo.pop().run();
            }
            return cause;
        } catch (TException e) {
            return Batches.partial(api, left, cause);
        }
    }
}
