package dev.wdproxy.plugin.glue;

import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.support.storage.Folder;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.hive.metastore.api.DropPartitionsRequest;
import org.apache.hadoop.hive.metastore.api.DropPartitionsResult;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.drop_partition_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.drop_partition_by_name_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.drop_partition_by_name_with_environment_context_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.drop_partition_with_environment_context_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.drop_partitions_req_args;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/** Drops partitions, and a managed table's files with them. */
final class PartitionDrops {
    private PartitionDrops() {}

    static void declare(Methods methods) {
        methods.answer(
                drop_partition_args.class,
                (api, call) -> dropOne(
                        Partitions.of(api, call.getDb_name(), call.getTbl_name()),
                        call.getPart_vals(),
                        call.isDeleteData()));
        methods.answer(
                drop_partition_with_environment_context_args.class,
                (api, call) -> dropOne(
                        Partitions.of(api, call.getDb_name(), call.getTbl_name()),
                        call.getPart_vals(),
                        call.isDeleteData()));
        methods.answer(
                drop_partition_by_name_args.class,
                (api, call) -> dropNamed(
                        Partitions.of(api, call.getDb_name(), call.getTbl_name()),
                        call.getPart_name(),
                        call.isDeleteData()));
        methods.answer(
                drop_partition_by_name_with_environment_context_args.class,
                (api, call) -> dropNamed(
                        Partitions.of(api, call.getDb_name(), call.getTbl_name()),
                        call.getPart_name(),
                        call.isDeleteData()));
        methods.answer(
                drop_partitions_req_args.class,
                (api, call) -> dropSeveral(api, Methods.required(call.getReq(), "the request")));
    }

    private static boolean dropNamed(Partitions partitions, @Nullable String name, boolean deleteData)
            throws TException {
        Found named = partitions.namedLike(List.of(partitions.valuesOf(name)));
        if (named.names().isEmpty()) {
            throw partitions.missing(name);
        }
        drop(partitions, named, false, deleteData);
        return true;
    }

    private static boolean dropOne(Partitions partitions, @Nullable List<String> values, boolean deleteData)
            throws TException {
        Found one = new Found(partitions.table(), List.of(partitions.stored(partitions.checked(values))));
        drop(partitions, one, false, deleteData);
        return true;
    }

    private static DropPartitionsResult dropSeveral(Api api, DropPartitionsRequest request) throws TException {
        if (!request.getParts().isSetNames()) {
            throw new CallRefusedException("it names no partitions");
        }
        Partitions partitions = Partitions.of(api, request.getDbName(), request.getTblName());
        Found existing = partitions.withNames(request.getParts().getNames());
        // As in Hive, only an ifExists that was sent counts.
        boolean ifExists = request.isSetIfExists() && request.isIfExists();
        if (!ifExists
                && existing.names().size()
                        < Set.copyOf(request.getParts().getNames()).size()) {
            throw new NoSuchObjectException("Some partitions to drop are missing");
        }
        drop(partitions, existing, ifExists, request.isDeleteData());
        DropPartitionsResult result = new DropPartitionsResult();
        result.setPartitions(request.isNeedResult() ? existing.toHive(-1) : null);
        return result;
    }

    private static void drop(Partitions partitions, Found dropped, boolean ifExists, boolean deleteData)
            throws TException {
        Table table = partitions.table();
        ManagedFolders managed = new ManagedFolders(partitions.api(), table.getDbName());
        List<Folder> folders = deleteData ? managed.ofPartitions(table, dropped) : List.of();
        try {
            delete(partitions, dropped.values(), ifExists);
        } catch (TException e) {
            if (!folders.isEmpty()) {
                deleteFilesOfGone(partitions, dropped, managed, e);
            }
            throw e;
        }
        managed.delete(folders, "the partitions were dropped");
        managed.prune(table, folders);
    }

    /** Those that went before a failure cannot be dropped again, so nothing else would delete their files. */
    private static void deleteFilesOfGone(
            Partitions partitions, Found dropped, ManagedFolders managed, TException failure) throws TException {
        try {
            Set<List<String>> left =
                    Set.copyOf(partitions.namedLike(dropped.values()).values());
            Found gone = new Found(
                    partitions.table(),
                    dropped.all().stream()
                            .filter(partition -> !left.contains(partition.values()))
                            .toList());
            managed.delete(managed.claimPartitions(partitions.table(), gone), "some partitions were dropped");
        } catch (TException e) {
            throw Batches.partial(partitions.api(), "the files of partitions that were dropped may remain", failure);
        }
    }

    /** Only from Glue. */
    static void delete(Partitions partitions, List<List<String>> values, boolean ifExists) throws TException {
        Api api = partitions.api();
        Table table = partitions.table();
        Set<String> unused = Batches.write(
                api,
                Partitions.keysOf(values),
                Limits.PARTITIONS_TO_DELETE,
                "partitions were dropped",
                ifExists ? Errors.NOT_FOUND : null,
                batch -> PartitionWrites.failures(
                        table,
                        api.write(
                                        TableReads.subject(table),
                                        glue -> glue.batchDeletePartition(request -> request.catalogId(api.account())
                                                .databaseName(table.getDbName())
                                                .tableName(table.getTableName())
                                                .partitionsToDelete(batch)))
                                .errors()));
    }
}
