package dev.wdproxy.testkit.fake.hive;

import static dev.wdproxy.spi.operation.HiveVersion.V3_1;
import static java.util.Objects.requireNonNullElse;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.AlreadyExistsException;
import org.apache.hadoop.hive.metastore.api.AlterTableRequest;
import org.apache.hadoop.hive.metastore.api.AlterTableResponse;
import org.apache.hadoop.hive.metastore.api.CreateTableRequest;
import org.apache.hadoop.hive.metastore.api.DropTableRequest;
import org.apache.hadoop.hive.metastore.api.EnvironmentContext;
import org.apache.hadoop.hive.metastore.api.InvalidObjectException;
import org.apache.hadoop.hive.metastore.api.InvalidOperationException;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.TruncateTableRequest;
import org.apache.hadoop.hive.metastore.api.TruncateTableResponse;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/** Creating, changing and dropping tables and views. */
interface TableWriteCalls extends Calls {
    String LAST_DDL_TIME = "transient_lastDdlTime";

    @Override
    default void create_table(Table table) throws TException {
        DbName name = store().name(table.getCatName(), table.getDbName());
        if (!store().isValidName(table.getTableName(), true)) {
            throw new InvalidObjectException(table.getTableName() + " is not a valid object name");
        }
        StoredDatabase database = store().databases.get(name);
        if (database == null) {
            throw new InvalidObjectException(store().describe(name));
        }
        if (store().findTable(name, table.getTableName()).isPresent()) {
            throw new AlreadyExistsException("Table "
                    + (store().hasCatalogs() ? store().qualified(name, table.getTableName()) : table.getTableName())
                    + " already exists");
        }
        Optional<String> unknownType = ColumnTypes.firstUnknown(table);
        if (unknownType.isPresent()) {
            throw new InvalidObjectException("Invalid column type: " + unknownType.get());
        }
        Table asSent = table.deepCopy();
        translate(table);
        normalize(table, database);
        table.setCreateTime(Store.now());
        if (store().isHive4()) {
            table.setId(++store().lastTableId);
        }
        database.tables.put(table.getTableName(), new StoredTable(table));
        // The event keeps the client's spelling.
        Table announced = table.deepCopy();
        announced.setDbName(asSent.getDbName());
        announced.setTableName(asSent.getTableName());
        store().events.table("CREATE_TABLE", announced);
    }

    @Override
    default void create_table_with_environment_context(Table table, EnvironmentContext context) throws TException {
        create_table(table);
    }

    @Override
    default Table translate_table_dryrun(CreateTableRequest request) {
        translate(request.getTable());
        return request.getTable();
    }

    /** Hive 4 keeps only transactional tables managed. */
    private void translate(Table table) {
        table.setParameters(new HashMap<>(requireNonNullElse(table.getParameters(), Map.of())));
        if (store().isHive4()
                && "MANAGED_TABLE".equals(table.getTableType())
                && !Boolean.parseBoolean(table.getParameters().get("transactional"))) {
            table.setTableType("EXTERNAL_TABLE");
            table.putToParameters("EXTERNAL", "TRUE");
            table.putToParameters("TRANSLATED_TO_EXTERNAL", "TRUE");
            table.putToParameters("external.table.purge", "TRUE");
        }
    }

    private void normalize(Table table, StoredDatabase database) throws MetaException {
        if (!table.isSetSd() || !table.getSd().isSetCols()) {
            throw new MetaException("Table " + table.getTableName() + " has no storage descriptor with columns");
        }
        table.setCatName(store().catalogField(database.name));
        table.setDbName(database.name.name());
        table.setTableName(Names.normal(table.getTableName()));
        table.setPartitionKeys(Names.orEmpty(table.getPartitionKeys()));
        Stream.concat(table.getSd().getCols().stream(), table.getPartitionKeys().stream())
                .forEach(column -> column.setName(Names.normal(column.getName())));
        table.setParameters(new HashMap<>(requireNonNullElse(table.getParameters(), Map.of())));
        table.getParameters().putIfAbsent(LAST_DDL_TIME, String.valueOf(Store.now()));
        // The parameter decides between the two, whatever the type says.
        if (!table.isSetTableType() || Set.of("MANAGED_TABLE", "EXTERNAL_TABLE").contains(table.getTableType())) {
            String flag = table.getParameters().get("EXTERNAL");
            boolean external = store().version.isAtLeast(V3_1) ? Boolean.parseBoolean(flag) : "TRUE".equals(flag);
            table.setTableType(external ? "EXTERNAL_TABLE" : "MANAGED_TABLE");
        }
        if (!table.getSd().isSetLocation() && !table.getTableType().equals("VIRTUAL_VIEW")) {
            table.getSd().setLocation(database.database.getLocationUri() + "/" + table.getTableName());
        }
    }

    @Override
    default void alter_table(String database, String name, Table table) throws TException {
        alter(store().flat(database), name, table, Map.of());
    }

    @Override
    default void alter_table_with_cascade(String database, String name, Table table, boolean cascade)
            throws TException {
        alter(store().flat(database), name, table, Map.of("CASCADE", String.valueOf(cascade)));
    }

    @Override
    default void alter_table_with_environment_context(
            String database, String name, Table table, EnvironmentContext context) throws TException {
        alter(store().flat(database), name, table, properties(context));
    }

    @Override
    default AlterTableResponse alter_table_req(AlterTableRequest request) throws TException {
        Map<String, String> context = properties(request.getEnvironmentContext());
        if (request.isSetExpectedParameterKey()) {
            context.put("expected_parameter_key", request.getExpectedParameterKey());
            context.put("expected_parameter_value", request.getExpectedParameterValue());
        }
        alter(
                store().name(request.getCatName(), request.getDbName()),
                request.getTableName(),
                request.getTable(),
                context);
        return new AlterTableResponse();
    }

    private static Map<String, String> properties(@Nullable EnvironmentContext context) {
        return context == null || !context.isSetProperties() ? new HashMap<>() : context.getProperties();
    }

    private void alter(DbName database, String name, Table table, Map<String, String> context) throws TException {
        if (!store().isValidName(table.getTableName(), true)) {
            throw new InvalidOperationException(table.getTableName() + " is not a valid object name");
        }
        StoredTable stored = store().findTable(database, name)
                .orElseThrow(
                        () -> new InvalidOperationException(store().qualified(database, name) + " table not found"));
        Table before = stored.table;
        DbName destination = store().name(database.catalog(), table.getDbName());
        StoredDatabase target = store().databases.get(destination);
        if (target == null) {
            throw new InvalidOperationException("Unable to change partition or table. Database " + destination.name()
                    + " does not exist Check metastore logs for detailed stack.");
        }
        if (store().findTable(destination, table.getTableName())
                .filter(other -> !other.equals(stored))
                .isPresent()) {
            throw new InvalidOperationException(
                    "new table " + destination.name() + "." + table.getTableName() + " already exists");
        }
        checkCondition(before, context);
        normalize(table, target);
        if (table.getPartitionKeysSize() != before.getPartitionKeysSize()) {
            throw new InvalidOperationException("partition keys can not be changed.");
        }
        if (!session().turnedOff("metastore.disallow.incompatible.col.type.changes")) {
            ColumnTypes.checkChange(before, table);
        }
        followName(stored, table, target);
        table.setCreateTime(before.getCreateTime());
        if (before.isSetId()) {
            table.setId(before.getId());
        }
        stored.table = table;
        store().database(database).tables.remove(before.getTableName());
        target.tables.put(table.getTableName(), stored);
        for (Partition partition : stored.partitions.values()) {
            partition.setDbName(table.getDbName());
            partition.setTableName(table.getTableName());
            if (Boolean.parseBoolean(context.get("CASCADE"))) {
                partition.getSd().setCols(table.getSd().getCols());
            }
        }
        store().events.tableAltered(before, table);
    }

    /** A table whose files Hive owns moves when it is renamed. */
    private static void followName(StoredTable stored, Table table, StoredDatabase target) {
        Table before = stored.table;
        boolean owned = before.getTableType().equals("MANAGED_TABLE")
                || before.getParameters().containsKey("TRANSLATED_TO_EXTERNAL");
        boolean renamed = !before.getDbName().equals(table.getDbName())
                || !before.getTableName().equals(table.getTableName());
        String from = before.getSd().getLocation();
        if (owned && renamed && from.equals(table.getSd().getLocation())) {
            String to = target.database.getLocationUri() + "/" + table.getTableName();
            table.getSd().setLocation(to);
            stored.partitions.values().stream()
                    .map(Partition::getSd)
                    .forEach(
                            storage -> storage.setLocation(storage.getLocation().replace(from + "/", to + "/")));
        }
    }

    /** Iceberg's lock-free commit. Hive 3.1 doesn't know the condition, and applies the change regardless. */
    private void checkCondition(Table current, Map<String, String> context) throws MetaException {
        String key = context.get("expected_parameter_key");
        String expected = context.get("expected_parameter_value");
        if (store().version == V3_1 || key == null || expected == null) {
            return;
        }
        String actual = current.getParameters().get(key);
        if (!expected.equals(actual)) {
            throw new MetaException("The table has been modified. The parameter value for key '" + key + "' is '"
                    + actual + "'. The expected was value was '" + expected + "'");
        }
    }

    @Override
    default void drop_table(String database, String name, boolean deleteData) throws TException {
        drop(store().flat(database), name);
    }

    @Override
    default void drop_table_with_environment_context(
            String database, String name, boolean deleteData, EnvironmentContext context) throws TException {
        drop(store().flat(database), name);
    }

    @Override
    default void drop_table_req(DropTableRequest request) throws TException {
        drop(store().nameNeedingCatalog(request.getCatalogName(), request.getDbName()), request.getTableName());
    }

    private void drop(DbName database, String name) throws TException {
        if (!store().hasCatalogs()) {
            // Hive 2 blames the table for a missing database.
            store().table(database, name);
        }
        store().drop(store().database(database), store().table(database, name));
    }

    /** There are no files to delete, so only the statistics go. */
    @Override
    default void truncate_table(String database, String name, List<String> partitions) throws TException {
        store().table(database, name)
                .statistics
                .keySet()
                .removeIf(key -> partitions == null || partitions.contains(key));
    }

    @Override
    default TruncateTableResponse truncate_table_req(TruncateTableRequest request) throws TException {
        truncate_table(request.getDbName(), request.getTableName(), request.getPartNames());
        return new TruncateTableResponse();
    }
}
