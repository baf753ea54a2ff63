package dev.wdproxy.plugin.hook;

import dev.wdproxy.spi.operation.Action;
import dev.wdproxy.spi.operation.Field;
import dev.wdproxy.spi.operation.Kind;
import dev.wdproxy.spi.operation.Operation;
import dev.wdproxy.spi.operation.Role;
import dev.wdproxy.spi.operation.Shape;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.hive.metastore.api.Catalog;
import org.apache.hadoop.hive.metastore.api.CompactionInfoStruct;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.ExtendedTableInfo;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.PartitionSpec;
import org.apache.hadoop.hive.metastore.api.ShowCompactResponseElement;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.TableMeta;

/** What a read returns, of the things that a hook has a method for. */
enum Content {
    CATALOG,
    CATALOG_NAMES,
    CONNECTOR_NAMES,
    DATABASE,
    DATABASES,
    DATABASE_NAMES,
    TABLE,
    TABLES,
    TABLE_NAMES,
    TABLE_METAS,
    TABLE_INFOS,
    PARTITION,
    PARTITIONS,
    PARTITION_NAMES,
    PARTITION_SPECS,
    COMPACTIONS,
    COMMITTED_COMPACTIONS;

    private static final Map<Class<?>, Content> SINGLE =
            Map.of(Catalog.class, CATALOG, Database.class, DATABASE, Table.class, TABLE, Partition.class, PARTITION);

    private static final Map<Class<?>, Content> LISTED = Map.of(
            Database.class, DATABASES,
            Table.class, TABLES,
            TableMeta.class, TABLE_METAS,
            ExtendedTableInfo.class, TABLE_INFOS,
            Partition.class, PARTITIONS,
            PartitionSpec.class, PARTITION_SPECS,
            ShowCompactResponseElement.class, COMPACTIONS,
            CompactionInfoStruct.class, COMMITTED_COMPACTIONS);

    /** The names that the table gives no role, since routing does not need them. */
    private static final Map<Action, Content> OTHER_NAMES = Map.of(
            Action.GET_CATALOGS, CATALOG_NAMES,
            Action.GET_DATACONNECTORS, CONNECTOR_NAMES,
            Action.LIST_PARTITION_NAMES, PARTITION_NAMES);

    static Optional<Content> of(Operation operation) {
        // A dry run returns the client's own table, which it goes on to create.
        if (operation.kind() != Kind.READ || operation.action() == Action.TRANSLATE_TABLE_DRYRUN) {
            return Optional.empty();
        }
        return Optional.ofNullable(OTHER_NAMES.get(operation.action()))
                .or(() -> Optional.ofNullable(operation.result().field(0)).flatMap(Content::of));
    }

    /** The outermost struct decides: the partitions in a spec reach the hook as part of it, and not again. */
    private static Optional<Content> of(Field field) {
        boolean isList = field.type().isSequence();
        Shape struct = field.type().innerStruct();
        if (struct == null) {
            if (isList && field.role() == Role.DATABASE) {
                return Optional.of(DATABASE_NAMES);
            }
            return isList && field.role() == Role.TABLE ? Optional.of(TABLE_NAMES) : Optional.empty();
        }
        Optional<Content> own = struct.type().map((isList ? LISTED : SINGLE)::get);
        if (own.isPresent() || isList || struct.namesObjects()) {
            return own;
        }
        return struct.fields().stream().flatMap(inner -> of(inner).stream()).findFirst();
    }
}
