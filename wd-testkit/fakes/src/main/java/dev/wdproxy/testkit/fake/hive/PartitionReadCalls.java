package dev.wdproxy.testkit.fake.hive;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.GetPartitionNamesPsRequest;
import org.apache.hadoop.hive.metastore.api.GetPartitionNamesPsResponse;
import org.apache.hadoop.hive.metastore.api.GetPartitionRequest;
import org.apache.hadoop.hive.metastore.api.GetPartitionResponse;
import org.apache.hadoop.hive.metastore.api.GetPartitionsByFilterRequest;
import org.apache.hadoop.hive.metastore.api.GetPartitionsByNamesRequest;
import org.apache.hadoop.hive.metastore.api.GetPartitionsByNamesResult;
import org.apache.hadoop.hive.metastore.api.GetPartitionsPsWithAuthRequest;
import org.apache.hadoop.hive.metastore.api.GetPartitionsPsWithAuthResponse;
import org.apache.hadoop.hive.metastore.api.InvalidObjectException;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.PartitionListComposingSpec;
import org.apache.hadoop.hive.metastore.api.PartitionSpec;
import org.apache.hadoop.hive.metastore.api.PartitionValuesRequest;
import org.apache.hadoop.hive.metastore.api.PartitionValuesResponse;
import org.apache.hadoop.hive.metastore.api.PartitionValuesRow;
import org.apache.hadoop.hive.metastore.api.PartitionsRequest;
import org.apache.hadoop.hive.metastore.api.PartitionsResponse;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/** Reading and listing partitions. Expressions are Kryo dumps of hive-exec's objects, which a fake cannot read. */
interface PartitionReadCalls extends Calls {
    @Override
    default Partition get_partition(String database, String table, List<String> values) throws TException {
        StoredTable stored = store().table(database, table);
        return stored.partition(stored.nameOf(values));
    }

    @Override
    default Partition get_partition_with_auth(
            String database, String table, List<String> values, String user, List<String> groups) throws TException {
        return get_partition(database, table, values);
    }

    @Override
    default Partition get_partition_by_name(String database, String table, String name) throws TException {
        StoredTable stored = store().table(database, table);
        return stored.partition(stored.canonical(name));
    }

    @Override
    default GetPartitionResponse get_partition_req(GetPartitionRequest request) throws TException {
        StoredTable stored = store().table(request.getCatName(), request.getDbName(), request.getTblName());
        return new GetPartitionResponse(stored.partition(stored.nameOf(request.getPartVals())));
    }

    @Override
    default List<Partition> get_partitions(String database, String table, short max) throws TException {
        return all(store().flat(database), table, max, store().isHive4());
    }

    @Override
    default List<Partition> get_partitions_with_auth(
            String database, String table, short max, String user, List<String> groups) throws TException {
        return all(store().flat(database), table, max, !store().isHive4());
    }

    @Override
    default PartitionsResponse get_partitions_req(PartitionsRequest request) throws TException {
        return new PartitionsResponse(all(
                store().name(request.getCatName(), request.getDbName()),
                request.getTblName(),
                request.getMaxParts(),
                true));
    }

    /** Which variant takes a missing table for an empty one depends on the version. */
    private List<Partition> all(DbName database, String table, short max, boolean lenient) throws TException {
        return lenient && store().findTable(database, table).isEmpty()
                ? List.of()
                : Names.limit(store().table(database, table).partitions.values(), max);
    }

    @Override
    default List<String> get_partition_names(String database, String table, short max) throws TException {
        return names(store().flat(database), table, max);
    }

    @Override
    default List<String> fetch_partition_names_req(PartitionsRequest request) throws TException {
        if (!request.isSetCatName() && store().needsCatalog()) {
            throw new MetaException("java.lang.NullPointerException");
        }
        return names(
                store().name(request.getCatName(), request.getDbName()), request.getTblName(), request.getMaxParts());
    }

    private List<String> names(DbName database, String table, short max) throws TException {
        if (store().isHive4() && store().findTable(database, table).isEmpty()) {
            return List.of();
        }
        return Names.limit(
                store().table(database, table).partitions.keySet(), max == 0 && !store().hasCatalogs() ? -1 : max);
    }

    @Override
    default List<Partition> get_partitions_ps(String database, String table, List<String> values, short max)
            throws TException {
        return Names.limit(
                partial(store().table(database, table), values, store().isHive4())
                        .values(),
                max);
    }

    @Override
    default List<Partition> get_partitions_ps_with_auth(
            String database, String table, List<String> values, short max, String user, List<String> groups)
            throws TException {
        return get_partitions_ps(database, table, values, max);
    }

    @Override
    default GetPartitionsPsWithAuthResponse get_partitions_ps_with_auth_req(GetPartitionsPsWithAuthRequest request)
            throws TException {
        StoredTable stored = store().table(request.getCatName(), request.getDbName(), request.getTblName());
        Map<String, Partition> found = partial(stored, request.getPartVals(), true);
        if (request.isSetPartNames()) {
            found.keySet().retainAll(request.getPartNames());
        }
        return new GetPartitionsPsWithAuthResponse(Names.limit(found.values(), request.getMaxParts()));
    }

    @Override
    default List<String> get_partition_names_ps(String database, String table, List<String> values, short max)
            throws TException {
        return Names.limit(
                partial(store().table(database, table), values, false).keySet(), max);
    }

    @Override
    default GetPartitionNamesPsResponse get_partition_names_ps_req(GetPartitionNamesPsRequest request)
            throws TException {
        StoredTable stored = store().table(request.getCatName(), request.getDbName(), request.getTblName());
        return new GetPartitionNamesPsResponse(
                Names.limit(partial(stored, request.getPartValues(), false).keySet(), request.getMaxParts()));
    }

    /** Only Hive 4 takes no values to mean all partitions, and not when asked for names. */
    private static Map<String, Partition> partial(StoredTable stored, @Nullable List<String> given, boolean mayBeEmpty)
            throws MetaException {
        List<String> values = Names.orEmpty(given);
        if (values.size() > stored.table.getPartitionKeysSize() || (values.isEmpty() && !mayBeEmpty)) {
            throw new MetaException("Incorrect number of partition values. numPartKeys="
                    + stored.table.getPartitionKeysSize() + ", part_val=" + values.size());
        }
        return stored.startingWith(values);
    }

    @Override
    default List<Partition> get_partitions_by_names(String database, String table, List<String> names)
            throws TException {
        DbName name = store().flat(database);
        if (store().isHive4() && store().findTable(name, table).isEmpty()) {
            throw new InvalidObjectException(store().qualified(name, table) + " table not found");
        }
        Map<String, Partition> found = new TreeMap<>(store().table(name, table).partitions);
        found.keySet().retainAll(new HashSet<>(Names.orEmpty(names)));
        return List.copyOf(found.values());
    }

    @Override
    default GetPartitionsByNamesResult get_partitions_by_names_req(GetPartitionsByNamesRequest request)
            throws TException {
        return new GetPartitionsByNamesResult(
                get_partitions_by_names(request.getDb_name(), request.getTbl_name(), request.getNames()));
    }

    @Override
    default List<Partition> get_partitions_by_filter(String database, String table, String filter, short max)
            throws TException {
        return filtered(store().table(database, table), filter, max);
    }

    @Override
    default List<Partition> get_partitions_by_filter_req(GetPartitionsByFilterRequest request) throws TException {
        StoredTable stored = store().table(request.getCatName(), request.getDbName(), request.getTblName());
        return filtered(stored, request.getFilter(), request.getMaxParts());
    }

    @Override
    default int get_num_partitions_by_filter(String database, String table, String filter) throws TException {
        return filtered(store().table(database, table), filter, -1).size();
    }

    private List<Partition> filtered(StoredTable stored, @Nullable String filter, long max) throws MetaException {
        return Names.limit(
                stored.where(Filter.forPartitions(stored.table, filter, store().isHive4()))
                        .values(),
                max);
    }

    @Override
    default List<PartitionSpec> get_partitions_pspec(String database, String table, int max) throws TException {
        return get_part_specs_by_filter(database, table, "", max);
    }

    @Override
    default List<PartitionSpec> get_part_specs_by_filter(String database, String table, String filter, int max)
            throws TException {
        StoredTable stored = store().table(database, table);
        PartitionSpec spec = new PartitionSpec(
                stored.table.getDbName(),
                stored.table.getTableName(),
                stored.table.getSd().getLocation());
        spec.setCatName(stored.table.getCatName());
        spec.setPartitionList(new PartitionListComposingSpec(filtered(stored, filter, max)));
        return List.of(spec);
    }

    @Override
    default PartitionValuesResponse get_partition_values(PartitionValuesRequest request) throws TException {
        StoredTable stored = store().table(request.getCatName(), request.getDbName(), request.getTblName());
        if (request.isSetFilter() && !request.getFilter().isEmpty()) {
            // Given a filter, Hive answers with every key's value, unescaped and in the order of the names.
            List<PartitionValuesRow> matches = new ArrayList<>();
            filtered(stored, request.getFilter(), -1)
                    .forEach(partition -> matches.add(new PartitionValuesRow(partition.getValues())));
            if (!request.isAscending()) {
                Collections.reverse(matches);
            }
            return new PartitionValuesResponse(Names.limit(matches, request.getMaxParts()));
        }
        List<String> keys = stored.table.getPartitionKeys().stream()
                .map(FieldSchema::getName)
                .toList();
        List<Integer> wanted = request.getPartitionKeys().stream()
                .map(key -> keys.indexOf(Names.normal(key.getName())))
                .toList();
        if (wanted.contains(-1)) {
            throw new MetaException("The partition keys are " + keys);
        }
        Stream<PartitionValuesRow> rows = stored.partitions.values().stream()
                .map(partition -> new PartitionValuesRow(wanted.stream()
                        .map(partition.getValues()::get)
                        .map(PartitionNames::escape)
                        .toList()));
        List<PartitionValuesRow> sorted = (request.isApplyDistinct() ? rows.distinct() : rows)
                .sorted(request.isAscending() ? Comparator.naturalOrder() : Comparator.reverseOrder())
                .toList();
        return new PartitionValuesResponse(
                Names.limit(sorted, request.getMaxParts() == 0 ? -1 : request.getMaxParts()));
    }

    @Override
    default List<String> partition_name_to_vals(String name) throws TException {
        return List.copyOf(PartitionNames.parse(name).values());
    }

    @Override
    default Map<String, String> partition_name_to_spec(String name) throws TException {
        return PartitionNames.parse(name);
    }

    /** True, as in Hive until someone configures a pattern. */
    @Override
    default boolean partition_name_has_valid_characters(List<String> values, boolean throwException) {
        return true;
    }
}
