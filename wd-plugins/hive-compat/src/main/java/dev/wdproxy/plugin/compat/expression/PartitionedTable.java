package dev.wdproxy.plugin.compat.expression;

import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.Chain;
import dev.wdproxy.spi.Reservation;
import dev.wdproxy.spi.Tables;
import dev.wdproxy.spi.naming.Names;
import dev.wdproxy.spi.partition.PartitionKey;
import dev.wdproxy.spi.partition.PartitionName;
import dev.wdproxy.support.name.MarkedName;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/** The table that a call concerns: its keys, and the names of all its partitions, in the metastore's order. */
final class PartitionedTable {
    /** As many partitions as Hive's own clients fetch at once. */
    static final int BATCH_SIZE = 300;

    private static final String DEFAULT_NAME_KEY = "hive.exec.default.partition.name";
    private static final String USUAL_DEFAULT_NAME = "__HIVE_DEFAULT_PARTITION__";

    final List<PartitionKey> keys;
    final String markedDatabase;
    private final Iface metastore;
    private final String table;
    private final String defaultName;
    private final List<String> names;
    private final Selector selector;

    /** @param defaultName the client's name for the default partition; the metastore's counts if there is none */
    PartitionedTable(Call call, Chain chain, Location location, @Nullable String defaultName) throws TException {
        metastore = chain.client(call);
        table = location.table;
        markedDatabase = MarkedName.format(location.catalog, location.database);
        GetTableRequest request = Tables.request(location.catalog, location.database, table);
        List<FieldSchema> columns = metastore.get_table_req(request).getTable().getPartitionKeys();
        keys = IntStream.range(0, columns == null ? 0 : columns.size())
                .mapToObj(index -> PartitionKey.of(index, columns.get(index)))
                .toList();
        this.defaultName = defaultName == null || defaultName.isEmpty()
                ? metastore.get_config_value(DEFAULT_NAME_KEY, USUAL_DEFAULT_NAME)
                : defaultName;
        names = metastore.get_partition_names(markedDatabase, table, (short) -1);
        selector = new Selector(names, keys, this.defaultName);
        Reservation unused = call.reserve(selector.heap());
    }

    PartitionFilter filter(ByteBuffer expression) {
        return PartitionFilter.of(expression, keys, defaultName);
    }

    PartitionName row(String name) {
        return new PartitionName(name, keys, defaultName);
    }

    boolean hasDefault(String name) {
        return keys.stream().anyMatch(row(name)::isDefault);
    }

    Selection select(PartitionFilter filter) {
        return selector.select(filter);
    }

    /** MSCK means each partition by its text: {@code n=7} is not {@code n=007}, whose folder may still be there. */
    List<String> toDrop(ByteBuffer expression) throws CallRefusedException {
        Optional<List<String>> listed = MsckFilter.names(expression);
        if (listed.isEmpty()) {
            return select(filter(expression)).exactly();
        }
        Set<List<String>> wanted = listed.get().stream().map(this::unescaped).collect(Collectors.toSet());
        return names.stream().filter(name -> wanted.contains(unescaped(name))).toList();
    }

    /** The keys and values in a name. Releases differ in what they escape. */
    private List<String> unescaped(String name) {
        PartitionName row = row(name);
        return Stream.concat(
                        Stream.of(Names.canonical(name.replaceAll("=[^/]*", ""))),
                        keys.stream().map(key -> String.valueOf(row.text(key))))
                .toList();
    }

    List<Partition> fetch(List<String> batch) throws TException {
        return metastore.get_partitions_by_names(markedDatabase, table, batch);
    }

    static List<List<String>> batches(List<String> names) {
        return IntStream.iterate(0, start -> start < names.size(), start -> start + BATCH_SIZE)
                .mapToObj(start -> names.subList(start, Math.min(names.size(), start + BATCH_SIZE)))
                .toList();
    }

    /** @param catalog null for the metastore's default one */
    record Location(@Nullable String catalog, String database, String table) {}

    /** @param doubt why some of the names may not match; null if all do */
    record Selection(List<String> names, @Nullable String doubt) {
        /** For a call that has no way to leave the rest to its client. */
        List<String> exactly() throws CallRefusedException {
            if (doubt != null) {
                throw new CallRefusedException("the metastore's version of Hive cannot take this partition expression,"
                        + " and wd cannot tell exactly what it matches: " + doubt);
            }
            return names;
        }
    }
}
