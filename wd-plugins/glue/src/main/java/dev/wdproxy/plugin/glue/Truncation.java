package dev.wdproxy.plugin.glue;

import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.support.storage.Folder;
import dev.wdproxy.support.table.TableParameters;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.truncate_table_args;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/** Empties a table or some of its partitions, which from Hive 3 on is the metastore's work. */
final class Truncation {
    private Truncation() {}

    static void declare(Methods methods) {
        methods.act(
                truncate_table_args.class,
                (api, call) ->
                        truncate(Partitions.of(api, call.getDbName(), call.getTableName()), call.getPartNames()));
    }

    private static void truncate(Partitions partitions, @Nullable List<String> names) throws TException {
        Api api = partitions.api();
        Table table = partitions.table();
        boolean purged = TableParameters.isTrue(table, "external.table.purge");
        if (!(ManagedFolders.isManaged(table) || (purged && table.getSd().isSetLocation()))
                || table.getParameters().containsKey(Commits.LOCATION)) {
            throw new CallRefusedException(TableReads.subject(table) + " is not managed");
        }
        ManagedFolders managed = new ManagedFolders(api, table.getDbName());
        boolean whole = table.getPartitionKeysSize() == 0 && names == null;
        Found found = names == null ? partitions.select(Selection.ALL, true) : partitions.withNames(names);
        if (names != null && found.names().size() < Set.copyOf(names).size()) {
            throw new NoSuchObjectException("Some partitions to truncate are missing");
        }
        List<Folder> folders = whole
                ? List.of(managed.claim(table.getTableName(), table.getSd().getLocation()))
                : managed.claimPartitions(table, found);
        // First, so that no file goes if Glue denies wd the write, and no count outlives its rows.
        edit(partitions, found, whole, parameters -> {
            Accuracy.forget(parameters);
            return true;
        });
        managed.delete(folders, "the table is being emptied");
        for (Folder folder : folders) {
            api.catalog().warehouse().create(api, folder.toString(), "the files were deleted");
        }
        edit(partitions, found, whole, parameters -> {
            Accuracy.onTruncate(parameters);
            return true;
        });
    }

    private static void edit(Partitions partitions, Found found, boolean whole, Predicate<Map<String, String>> edit)
            throws TException {
        if (whole) {
            TableWrites.editParameters(partitions.api(), partitions.table(), edit);
        } else {
            PartitionWrites.editParameters(partitions, found.values(), edit);
        }
    }
}
