package dev.wdproxy.runtime.location;

import com.google.common.collect.Lists;
import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.Chain;
import dev.wdproxy.spi.Change;
import dev.wdproxy.spi.RawStruct;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.Target;
import dev.wdproxy.spi.connect.Feature;
import dev.wdproxy.spi.operation.Operations;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.hive.metastore.api.DropPartitionsExpr;
import org.apache.hadoop.hive.metastore.api.GetCatalogRequest;
import org.apache.hadoop.hive.metastore.api.GetDatabaseRequest;
import org.apache.hadoop.hive.metastore.api.GetTablesRequest;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.PartitionsByExprRequest;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_partitions_by_expr_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_partitions_by_names_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_table_objects_by_name_req_args;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TType;

/** Reads what a call is about to change, as its caller and past any cache. For one call, on one thread. */
final class Stored {
    /** Hive's own batch, which a limit on partitions in a request is thus likely to allow. */
    private static final int PARTITIONS_AT_ONCE = 300;

    private final Call call;
    private final Chain chain;
    private final Map<String, List<String>> databases = new HashMap<>();

    Stored(Call call, Chain chain) {
        this.call = call.authoritative();
        this.chain = chain;
    }

    private Iface ask() {
        return chain.client(call);
    }

    /** For what may be large: its structs are then decoded one at a time. */
    private Reply read(TBase<?, ?> arguments) throws TException {
        return chain.proceed(call.withArguments(arguments));
    }

    private static <T> Optional<T> ifExists(Read<T> read) throws TException {
        try {
            return Optional.of(read.get());
        } catch (NoSuchObjectException e) {
            // The call itself then gets the metastore's answer.
            return Optional.empty();
        }
    }

    /** Whether the server makes managed tables external ones that purge, and has a second warehouse, as Hive 4 does. */
    boolean translates() throws TException {
        return chain.abilities(call).has(Feature.TABLE_TRANSLATION);
    }

    /** None if there is no such database. */
    List<String> locationsOf(Target database) throws TException {
        String name = call.markedDatabase(database);
        List<String> locations = databases.get(name);
        if (locations == null) {
            String catalog = call.namesCatalog()
                    ? database.catalog()
                    : chain.abilities(call).defaultCatalog();
            GetDatabaseRequest raw = Scan.rawRequest(catalog, database.database());
            locations = ifExists(() ->
                            Layout.locationsOf(translates() ? ask().get_database_req(raw) : ask().get_database(name)))
                    .orElse(List.of());
            databases.put(name, locations);
        }
        return locations;
    }

    Optional<String> locationOfCatalog(String name) throws TException {
        return ifExists(() ->
                ask().get_catalog(new GetCatalogRequest(name)).getCatalog().getLocationUri());
    }

    Optional<Table> table(Target name) throws TException {
        return name.table() == null
                ? Optional.empty()
                : ifExists(() -> ask().get_table_req(call.tableRequest(name)).getTable());
    }

    void forEachTable(Target database, Change<Table> visitor) throws TException {
        for (List<String> names :
                Lists.partition(ask().get_all_tables(call.markedDatabase(database)), Scan.TABLES_AT_ONCE)) {
            GetTablesRequest request = Scan.request(database.database(), names);
            request.setCatName(call.namesCatalog() ? database.catalog() : null);
            Reply unused = read(new get_table_objects_by_name_req_args(request)).edit(Table.class, visitor);
        }
    }

    Optional<Partition> partition(Target table, List<String> values) throws TException {
        return ifExists(() -> ask().get_partition(call.markedDatabase(table), table.table(), values));
    }

    Optional<Partition> partition(Target table, String name) throws TException {
        return ifExists(() -> ask().get_partition_by_name(call.markedDatabase(table), table.table(), name));
    }

    void forEachPartition(Target table, Change<Partition> visitor) throws TException {
        forEachPartition(
                table, ask().get_partition_names(call.markedDatabase(table), table.table(), (short) -1), visitor);
    }

    void forEachPartition(Target table, List<String> names, Change<Partition> visitor) throws TException {
        for (List<String> batch : Lists.partition(names, PARTITIONS_AT_ONCE)) {
            Reply unused = read(new get_partitions_by_names_args(call.markedDatabase(table), table.table(), batch))
                    .edit(Partition.class, visitor);
        }
    }

    /** Visits all partitions if the metastore does not say which match. */
    void forEachMatch(Target table, List<DropPartitionsExpr> filters, Change<Partition> visitor) throws TException {
        for (DropPartitionsExpr filter : filters) {
            PartitionsByExprRequest request =
                    new PartitionsByExprRequest(table.database(), table.table(), filter.bufferForExpr());
            request.setCatName(call.namesCatalog() ? table.catalog() : null);
            Reply matches;
            try {
                matches = read(new get_partitions_by_expr_args(request));
            } catch (MetaException | CallRefusedException | TApplicationException untold) {
                forEachPartition(table, visitor);
                return;
            }
            Reply unused = matches.edit(Partition.class, visitor);
        }
    }

    /** The tables that hold a table's indexes, in Hive 2. Hive 4's classes lack the call. */
    List<Target> indexTablesOf(Target table) throws TException {
        RawStruct arguments = call.raw()
                .blank()
                .with(1, TType.STRING, out -> out.writeString(table.database()))
                .with(2, TType.STRING, out -> out.writeString(table.table()))
                .with(3, TType.I16, out -> out.writeI16((short) -1));
        try {
            return chain.proceed(call.withArguments(Operations.named("get_indexes"), arguments)).targets().stream()
                    .filter(other -> other.table() != null && !other.table().equals(table.table()))
                    .map(other -> Scan.tableOf(table, String.valueOf(other.table())))
                    .toList();
        } catch (NoSuchObjectException | TApplicationException | CallRefusedException withoutIndexes) {
            return List.of();
        }
    }

    @FunctionalInterface
    private interface Read<T> {
        T get() throws TException;
    }
}
