package dev.wdproxy.testkit.fake.hive;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.metastore.api.AddPartitionsRequest;
import org.apache.hadoop.hive.metastore.api.AddPartitionsResult;
import org.apache.hadoop.hive.metastore.api.AlterPartitionsRequest;
import org.apache.hadoop.hive.metastore.api.AlterPartitionsResponse;
import org.apache.hadoop.hive.metastore.api.AppendPartitionsRequest;
import org.apache.hadoop.hive.metastore.api.DropPartitionRequest;
import org.apache.hadoop.hive.metastore.api.DropPartitionsRequest;
import org.apache.hadoop.hive.metastore.api.DropPartitionsResult;
import org.apache.hadoop.hive.metastore.api.EnvironmentContext;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.PartitionSpec;
import org.apache.hadoop.hive.metastore.api.PartitionWithoutSD;
import org.apache.hadoop.hive.metastore.api.RenamePartitionRequest;
import org.apache.hadoop.hive.metastore.api.RenamePartitionResponse;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.thrift.TException;

/** The variants of the calls that change partitions, each reduced to one step of {@link PartitionEditor}. */
interface PartitionWriteCalls extends Calls {
    private PartitionEditor editor(DbName database, String table) {
        return new PartitionEditor(store(), database, table);
    }

    private PartitionEditor editor(String database, String table) throws MetaException {
        return editor(store().flat(database), table);
    }

    private PartitionEditor editor(String catalog, String database, String table) {
        return editor(store().name(catalog, database), table);
    }

    private static List<String> values(String name) {
        return List.copyOf(PartitionNames.parse(name).values());
    }

    @Override
    default Partition add_partition(Partition partition) throws TException {
        add_partitions(List.of(partition));
        return partition;
    }

    @Override
    default Partition add_partition_with_environment_context(Partition partition, EnvironmentContext context)
            throws TException {
        return add_partition(partition);
    }

    @Override
    default int add_partitions(List<Partition> partitions) throws TException {
        if (partitions.isEmpty()) {
            return 0;
        }
        Partition first = partitions.get(0);
        return editor(first.getCatName(), first.getDbName(), first.getTableName())
                .add(partitions, false)
                .size();
    }

    @Override
    default AddPartitionsResult add_partitions_req(AddPartitionsRequest request) throws TException {
        if (request.getParts().isEmpty()) {
            return new AddPartitionsResult();
        }
        List<Partition> added = editor(request.getCatName(), request.getDbName(), request.getTblName())
                .add(request.getParts(), request.isIfNotExists());
        AddPartitionsResult result = new AddPartitionsResult();
        if (request.isNeedResult()) {
            result.setPartitions(added);
        }
        return result;
    }

    @Override
    default int add_partitions_pspec(List<PartitionSpec> specs) throws TException {
        List<Partition> partitions = new ArrayList<>();
        for (PartitionSpec spec : specs) {
            if (spec.isSetPartitionList()) {
                partitions.addAll(spec.getPartitionList().getPartitions());
                continue;
            }
            for (PartitionWithoutSD part : spec.getSharedSDPartitionSpec().getPartitions()) {
                StorageDescriptor storage =
                        spec.getSharedSDPartitionSpec().getSd().deepCopy();
                storage.setLocation(storage.getLocation() + part.getRelativePath());
                Partition partition = new Partition(
                        part.getValues(), spec.getDbName(), spec.getTableName(), 0, 0, storage, part.getParameters());
                partition.setCatName(spec.getCatName());
                partitions.add(partition);
            }
        }
        return add_partitions(partitions);
    }

    @Override
    default Partition append_partition(String database, String table, List<String> values) throws TException {
        return editor(database, table).append(values);
    }

    @Override
    default Partition append_partition_with_environment_context(
            String database, String table, List<String> values, EnvironmentContext context) throws TException {
        return append_partition(database, table, values);
    }

    @Override
    default Partition append_partition_by_name(String database, String table, String name) throws TException {
        return append_partition(database, table, values(name));
    }

    @Override
    default Partition append_partition_by_name_with_environment_context(
            String database, String table, String name, EnvironmentContext context) throws TException {
        return append_partition_by_name(database, table, name);
    }

    @Override
    default Partition append_partition_req(AppendPartitionsRequest request) throws TException {
        return editor(request.getCatalogName(), request.getDbName(), request.getTableName())
                .append(request.isSetName() ? values(request.getName()) : request.getPartVals());
    }

    @Override
    default void alter_partition(String database, String table, Partition partition) throws TException {
        alter_partitions(database, table, List.of(partition));
    }

    @Override
    default void alter_partition_with_environment_context(
            String database, String table, Partition partition, EnvironmentContext context) throws TException {
        alter_partition(database, table, partition);
    }

    @Override
    default void alter_partitions(String database, String table, List<Partition> partitions) throws TException {
        editor(database, table).alter(partitions);
    }

    @Override
    default void alter_partitions_with_environment_context(
            String database, String table, List<Partition> partitions, EnvironmentContext context) throws TException {
        alter_partitions(database, table, partitions);
    }

    @Override
    default AlterPartitionsResponse alter_partitions_req(AlterPartitionsRequest request) throws TException {
        editor(request.getCatName(), request.getDbName(), request.getTableName())
                .alter(request.getPartitions());
        return new AlterPartitionsResponse();
    }

    @Override
    default void rename_partition(String database, String table, List<String> values, Partition partition)
            throws TException {
        editor(database, table).rename(values, partition);
    }

    @Override
    default RenamePartitionResponse rename_partition_req(RenamePartitionRequest request) throws TException {
        editor(request.getCatName(), request.getDbName(), request.getTableName())
                .rename(request.getPartVals(), request.getNewPart());
        return new RenamePartitionResponse();
    }

    @Override
    default boolean drop_partition(String database, String table, List<String> values, boolean deleteData)
            throws TException {
        editor(database, table).drop(values);
        return true;
    }

    @Override
    default boolean drop_partition_with_environment_context(
            String database, String table, List<String> values, boolean deleteData, EnvironmentContext context)
            throws TException {
        return drop_partition(database, table, values, deleteData);
    }

    @Override
    default boolean drop_partition_by_name(String database, String table, String name, boolean deleteData)
            throws TException {
        return drop_partition(database, table, values(name), deleteData);
    }

    @Override
    default boolean drop_partition_by_name_with_environment_context(
            String database, String table, String name, boolean deleteData, EnvironmentContext context)
            throws TException {
        return drop_partition_by_name(database, table, name, deleteData);
    }

    @Override
    default boolean drop_partition_req(DropPartitionRequest request) throws TException {
        editor(request.getCatName(), request.getDbName(), request.getTblName())
                .drop(request.isSetPartVals() ? request.getPartVals() : values(request.getPartName()));
        return true;
    }

    @Override
    default DropPartitionsResult drop_partitions_req(DropPartitionsRequest request) throws TException {
        if (!request.getParts().isSetNames()) {
            throw Metastore.notImplemented("drop_partitions_req");
        }
        List<Partition> dropped = editor(request.getCatName(), request.getDbName(), request.getTblName())
                .dropNamed(request.getParts().getNames());
        DropPartitionsResult result = new DropPartitionsResult();
        if (request.isNeedResult()) {
            result.setPartitions(dropped);
        }
        return result;
    }

    /** Hive answers with an empty partition. */
    @Override
    default Partition exchange_partition(
            Map<String, String> spec, String database, String table, String toDatabase, String toTable)
            throws TException {
        exchange_partitions(spec, database, table, toDatabase, toTable);
        return new Partition();
    }

    @Override
    default List<Partition> exchange_partitions(
            Map<String, String> spec, String database, String table, String toDatabase, String toTable)
            throws TException {
        return editor(database, table).moveTo(editor(toDatabase, toTable), spec);
    }
}
