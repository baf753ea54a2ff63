package dev.wdproxy.testkit.fake.hive;

import static java.util.Objects.requireNonNullElse;

import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.metastore.api.AlreadyExistsException;
import org.apache.hadoop.hive.metastore.api.InvalidObjectException;
import org.apache.hadoop.hive.metastore.api.InvalidOperationException;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/** Changes the partitions of one table. Each step checks everything before it changes anything. */
record PartitionEditor(Store store, DbName database, String tableName) {
    List<Partition> add(List<Partition> partitions, boolean ifNotExists) throws TException {
        StoredTable stored = tableToAddTo();
        Map<String, Partition> added = new LinkedHashMap<>();
        for (Partition partition : partitions) {
            if (!Names.normal(partition.getDbName()).equals(database.name())
                    || !Names.normal(partition.getTableName()).equals(stored.table.getTableName())) {
                throw new MetaException("Partition does not belong to target table "
                        + store.qualified(database, tableName) + ": " + partition);
            }
            String name = stored.nameOf(partition.getValues());
            if (stored.partitions.containsKey(name)) {
                if (ifNotExists) {
                    continue;
                }
                throw new AlreadyExistsException("Partition already exists: " + partition);
            }
            if (added.put(name, complete(stored, partition, name, Store.now())) != null) {
                throw new MetaException("Duplicate partitions in the list: " + partition);
            }
        }
        stored.partitions.putAll(added);
        store.events.partitions("ADD_PARTITION", stored.table, added.values());
        return List.copyOf(added.values());
    }

    Partition append(List<String> values) throws TException {
        return add(List.of(new Partition(values, database.name(), tableName, 0, 0, null, null)), false)
                .get(0);
    }

    void alter(List<Partition> partitions) throws TException {
        StoredTable stored = tableToAlter();
        for (Partition partition : partitions) {
            existing(stored, partition.getValues());
        }
        for (Partition partition : partitions) {
            replace(stored, existing(stored, partition.getValues()), partition);
        }
    }

    void rename(@Nullable List<String> values, Partition partition) throws TException {
        if (values == null || values.isEmpty()) {
            alter(List.of(partition));
            return;
        }
        StoredTable stored = tableToAlter();
        Partition before = existing(stored, values);
        if (stored.partitions.containsKey(stored.nameOf(partition.getValues()))) {
            throw new InvalidOperationException(
                    "Partition already exists:" + database.name() + "." + tableName + "." + partition.getValues());
        }
        stored.remove(stored.nameOf(values));
        replace(stored, before, partition);
    }

    void drop(List<String> values) throws TException {
        StoredTable stored = store.table(database, tableName);
        String name = stored.nameOf(values);
        stored.partition(name);
        dropNamed(List.of(name));
    }

    /** Hive honours "if exists" only for expressions. */
    List<Partition> dropNamed(Collection<String> names) throws TException {
        StoredTable stored = store.table(database, tableName);
        if (!stored.partitions.keySet().containsAll(names)) {
            throw new NoSuchObjectException("Some partitions to drop are missing");
        }
        List<Partition> dropped =
                names.stream().distinct().map(stored.partitions::get).toList();

        names.forEach(stored::remove);
        store.events.partitions("DROP_PARTITION", stored.table, dropped);
        return dropped;
    }

    List<Partition> moveTo(PartitionEditor target, Map<String, String> spec) throws TException {
        StoredTable from = tableToExchange();
        StoredTable to = target.tableToExchange();
        if (!from.table.getPartitionKeys().equals(to.table.getPartitionKeys())
                || !from.table.getSd().getCols().equals(to.table.getSd().getCols())) {
            throw new MetaException("The tables have different schemas. Their partitions cannot be exchanged.");
        }
        Map<String, Partition> moving = from.startingWith(from.table.getPartitionKeys().stream()
                .map(key -> spec.getOrDefault(key.getName(), ""))
                .toList());
        if (moving.isEmpty() || !Collections.disjoint(moving.keySet(), to.partitions.keySet())) {
            throw new MetaException("The partitions " + spec + " must exist in the source table and not in the other");
        }
        List<Partition> copies =
                moving.values().stream().map(Partition::deepCopy).toList();
        for (Partition copy : copies) {
            copy.setDbName(to.table.getDbName());
            copy.setTableName(to.table.getTableName());
            copy.getSd().unsetLocation();
        }
        target.add(copies, false);
        dropNamed(moving.keySet());
        return copies;
    }

    private void replace(StoredTable stored, Partition before, Partition partition) throws MetaException {
        String name = stored.nameOf(partition.getValues());
        stored.partitions.put(name, complete(stored, partition, name, before.getCreateTime()));
        store.events.partitionAltered(stored.table, before, partition);
    }

    private static Partition complete(StoredTable stored, Partition partition, String name, int createTime) {
        Table table = stored.table;
        partition.setCatName(table.getCatName());
        partition.setDbName(table.getDbName());
        partition.setTableName(table.getTableName());
        partition.setCreateTime(createTime);
        partition.setParameters(new HashMap<>(requireNonNullElse(partition.getParameters(), Map.of())));
        partition.getParameters().putIfAbsent(TableWriteCalls.LAST_DDL_TIME, String.valueOf(Store.now()));
        if (!partition.isSetSd()) {
            partition.setSd(table.getSd().deepCopy());
            partition.getSd().unsetLocation();
        }
        if (partition.getSd().getColsSize() == 0) {
            partition.getSd().setCols(table.getSd().getCols());
        }
        if (!partition.getSd().isSetLocation() && table.getSd().isSetLocation()) {
            partition.getSd().setLocation(table.getSd().getLocation() + "/" + name);
        }
        return partition;
    }

    private static Partition existing(StoredTable stored, List<String> values) throws TException {
        try {
            return stored.partition(stored.nameOf(values));
        } catch (NoSuchObjectException e) {
            throw new InvalidOperationException("alter is not possible: " + e.getMessage());
        }
    }

    private StoredTable tableToAddTo() throws InvalidObjectException {
        return store.findTable(database, tableName)
                .orElseThrow(() ->
                        new InvalidObjectException("Unable to add partition because table or database do not exist"));
    }

    private StoredTable tableToAlter() throws InvalidOperationException {
        return store.findTable(database, tableName)
                .orElseThrow(() -> new InvalidOperationException(
                        "Unable to alter partition because table or database does not exist."));
    }

    private StoredTable tableToExchange() throws MetaException {
        return store.findTable(database, tableName)
                .orElseThrow(
                        () -> new MetaException("The table " + store.qualified(database, tableName) + " not found"));
    }
}
