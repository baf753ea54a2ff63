package dev.wdproxy.plugin.glue;

import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.support.storage.Folder;
import dev.wdproxy.support.table.TableParameters;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.hadoop.hive.metastore.api.EnvironmentContext;
import org.apache.hadoop.hive.metastore.api.InvalidObjectException;
import org.apache.hadoop.hive.metastore.api.InvalidOperationException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.PrincipalPrivilegeSet;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.alter_table_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.alter_table_with_cascade_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.alter_table_with_environment_context_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.create_table_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.create_table_with_constraints_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.create_table_with_environment_context_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.drop_table_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.drop_table_with_environment_context_args;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.glue.model.TableInput;

/** Creates, alters and drops tables. */
final class TableWrites {
    private TableWrites() {}

    static void declare(Methods methods) {
        methods.act(create_table_args.class, (api, call) -> create(api, call.getTbl()));
        methods.act(create_table_with_environment_context_args.class, (api, call) -> create(api, call.getTbl()));
        methods.act(create_table_with_constraints_args.class, (api, call) -> {
            if (call.getPrimaryKeysSize()
                            + call.getForeignKeysSize()
                            + call.getUniqueConstraintsSize()
                            + call.getNotNullConstraintsSize()
                            + call.getDefaultConstraintsSize()
                            + call.getCheckConstraintsSize()
                    > 0) {
                throw new CallRefusedException("Glue cannot store constraints");
            }
            create(api, call.getTbl());
        });
        methods.act(
                alter_table_args.class,
                (api, call) -> alter(api, call.getDbname(), call.getTbl_name(), call.getNew_tbl(), Map.of()));
        methods.act(
                alter_table_with_cascade_args.class,
                (api, call) -> alter(
                        api,
                        call.getDbname(),
                        call.getTbl_name(),
                        call.getNew_tbl(),
                        Map.of("CASCADE", String.valueOf(call.isCascade()))));
        methods.act(
                alter_table_with_environment_context_args.class,
                (api, call) -> alter(
                        api,
                        call.getDbname(),
                        call.getTbl_name(),
                        call.getNew_tbl(),
                        properties(call.getEnvironment_context())));
        methods.act(
                drop_table_args.class, (api, call) -> drop(api, call.getDbname(), call.getName(), call.isDeleteData()));
        methods.act(
                drop_table_with_environment_context_args.class,
                (api, call) -> drop(api, call.getDbname(), call.getName(), call.isDeleteData()));
    }

    static Map<String, String> properties(@Nullable EnvironmentContext context) {
        return context != null && context.isSetProperties() ? context.getProperties() : Map.of();
    }

    private static void create(Api api, @Nullable Table given) throws TException {
        Table table = storable(given);
        if (grantsToOthers(table)) {
            throw new CallRefusedException("Glue cannot store Hive's privileges");
        }
        Warehouse warehouse = api.catalog().warehouse();
        try {
            if (!isView(table) && ToGlue.blankToNull(table.getSd().getLocation()) == null) {
                String location = Databases.defaultLocation(api, table);
                if (location == null) {
                    throw Databases.needsLocation(table);
                }
                table.getSd().setLocation(location);
            }
            if (hasOwnRows(table)) {
                Accuracy.onCreate(
                        table.getParameters(), warehouse, table, table.getSd().getLocation());
            }
            insert(api, table, ToGlue.NO_TABLE);
        } catch (NoSuchObjectException e) {
            // As in Hive, although the method declares the other exception too.
            throw new InvalidObjectException("There is no database named " + table.getDbName());
        }
        if (!isView(table)) {
            warehouse.create(api, table.getSd().getLocation(), "the table was created");
        }
    }

    private static boolean isView(Table table) {
        return table.getTableType().equals("VIRTUAL_VIEW");
    }

    /** Whether the statistics in its parameters are about its folder. */
    private static boolean hasOwnRows(Table table) {
        return !isView(table) && table.getPartitionKeysSize() == 0;
    }

    /** What only Glue knows is taken from another table. */
    static void insert(Api api, Table table, software.amazon.awssdk.services.glue.model.Table model) throws TException {
        TableInput input = ToGlue.table(table, model);
        Object unused = api.write(
                "Table " + table.getTableName(),
                glue -> glue.createTable(request -> request.catalogId(api.account())
                        .databaseName(table.getDbName())
                        .tableInput(input)));
    }

    /** Engines grant the owner everything unasked, which says no more than the table's owner does. */
    private static boolean grantsToOthers(Table table) {
        PrincipalPrivilegeSet grants = table.getPrivileges();
        return grants != null
                && (grants.getGroupPrivilegesSize() + grants.getRolePrivilegesSize() > 0
                        || (grants.isSetUserPrivileges()
                                && grants.getUserPrivileges().keySet().stream()
                                        .anyMatch(user -> !user.equals(table.getOwner()))));
    }

    /** The table with what a metastore would fill in. */
    private static Table storable(@Nullable Table given) throws TException {
        Table table = Methods.required(given, "the table");
        StorageDescriptor unused = Methods.required(table.getSd(), "the table's storage");
        table.setParameters(stamped(table.getParameters()));
        if (TableParameters.isTransactional(table)) {
            throw new CallRefusedException("Glue cannot hold a transactional table");
        }
        // Spark puts a stand-in under the database's location, and the real one in its parameter.
        if (pathOf(table)
                .or(() -> Optional.ofNullable(table.getSd().getLocation()))
                .filter(location -> !location.isBlank() && Databases.isNowhere(location))
                .isPresent()) {
            throw Databases.needsLocation(table);
        }
        String external = table.getParameters().get("EXTERNAL");
        if (!table.isSetTableType()
                || table.getTableType().equals("MANAGED_TABLE")
                || (table.getTableType().equals("EXTERNAL_TABLE") && external != null)) {
            table.setTableType(Boolean.parseBoolean(external) ? "EXTERNAL_TABLE" : "MANAGED_TABLE");
        }
        return table;
    }

    /** Spark keeps the real location of its own tables in a parameter. */
    static Optional<String> pathOf(Table table) {
        return Optional.ofNullable(table.getSd().getSerdeInfo()).map(serde -> serde.getParameters()).stream()
                .flatMap(parameters -> parameters.entrySet().stream())
                .filter(parameter -> parameter.getKey().equalsIgnoreCase("path"))
                .map(Map.Entry::getValue)
                .findFirst();
    }

    static Map<String, String> stamped(@Nullable Map<String, String> parameters) {
        Map<String, String> stamped = parameters == null ? new HashMap<>() : new HashMap<>(parameters);
        stamped.putIfAbsent(
                "transient_lastDdlTime", String.valueOf(Instant.now().getEpochSecond()));
        return stamped;
    }

    private static void alter(Api api, String database, String name, @Nullable Table given, Map<String, String> context)
            throws TException {
        Table wanted = storable(given);
        if (!Objects.equals(database, wanted.getDbName()) || !Objects.equals(name, wanted.getTableName())) {
            Renames.table(api, database, name, wanted, context);
            return;
        }
        untilNotOvertaken(api, () -> {
            var stored = TableReads.stored(api, database, name);
            Table current = ToHive.table(database, stored);
            Table table = wanted.deepCopy();
            checkAlter(stored, current, table, context);
            if (hasOwnRows(table)) {
                Accuracy.onAlter(
                        table.getParameters(),
                        current.getParameters(),
                        context,
                        api.catalog().warehouse(),
                        table,
                        table.getSd().getLocation());
            }
            List<String> outdated = Statistics.outdate(table.getParameters(), current.getSd(), table.getSd());
            // Each commit would take from Glue's quota of versions.
            update(api, table, stored, current.getParameters().containsKey(Commits.LOCATION));
            new StoredStatistics(api, table, List.of()).discard(outdated);
            if (Boolean.parseBoolean(context.get("CASCADE"))) {
                PartitionWrites.cascade(api, table);
            }
        });
    }

    /** It also gives the new table the old one's location, if it has none. */
    static void checkAlter(
            software.amazon.awssdk.services.glue.model.Table stored,
            Table current,
            Table table,
            Map<String, String> context)
            throws TException {
        requirePlain(stored, current);
        if (!isView(current) && !PartitionNames.keys(current).equals(PartitionNames.keys(table))) {
            throw new InvalidOperationException("partition keys can not be changed.");
        }
        if (Commits.check(current, table, context) && stored.versionId() == null) {
            throw new CallRefusedException(
                    "Glue gave no version for " + TableReads.subject(table) + ", so a commit could be lost");
        }
        if (ToGlue.blankToNull(table.getSd().getLocation()) == null) {
            table.getSd().setLocation(current.getSd().getLocation());
        }
    }

    private static void requirePlain(software.amazon.awssdk.services.glue.model.Table stored, Table table)
            throws CallRefusedException {
        if (stored.targetTable() != null || stored.viewDefinition() != null) {
            throw new CallRefusedException(TableReads.subject(table)
                    + " is a link or a view with dialects in Glue, which an alter would break");
        }
    }

    /** Changes the parameters that the table has now. The edit returns whether there is anything to store. */
    static void editParameters(Api api, Table table, Predicate<Map<String, String>> edit) throws TException {
        untilNotOvertaken(api, () -> {
            var stored = TableReads.stored(api, table.getDbName(), table.getTableName());
            Table current = ToHive.table(table.getDbName(), stored);
            if (edit.test(current.getParameters())) {
                requirePlain(stored, current);
                update(api, current, stored, true);
            }
        });
    }

    private interface Attempt {
        void run() throws TException;
    }

    private static void untilNotOvertaken(Api api, Attempt attempt) throws TException {
        for (int number = 1; ; number++) {
            try {
                attempt.run();
                return;
            } catch (Errors.Overtaken e) {
                if (number == Api.ATTEMPTS) {
                    throw e;
                }
                api.pause(number);
            }
        }
    }

    /** Glue applies it only to the version that was read. */
    static void update(
            Api api, Table table, software.amazon.awssdk.services.glue.model.Table stored, boolean skipArchive)
            throws TException {
        TableInput input = ToGlue.table(table, stored);
        Object unused = api.write(
                TableReads.subject(table),
                glue -> glue.updateTable(request -> request.catalogId(api.account())
                        .databaseName(table.getDbName())
                        .tableInput(input)
                        .skipArchive(skipArchive)
                        .versionId(stored.versionId())));
    }

    private static void drop(Api api, String database, String name, boolean deleteData) throws TException {
        var stored = TableReads.stored(api, database, name);
        Table table = ToHive.table(database, stored);
        ManagedFolders managed = new ManagedFolders(api, database);
        // Deleting a link leaves the table that it leads to.
        List<Folder> folders = deleteData && stored.targetTable() == null ? managed.ofTable(table) : List.of();
        delete(api, table);
        managed.delete(folders, "the table was dropped");
    }

    /** Only from Glue. */
    static void delete(Api api, Table table) throws TException {
        Object unused = api.write(
                TableReads.subject(table),
                glue -> glue.deleteTable(request -> request.catalogId(api.account())
                        .databaseName(table.getDbName())
                        .name(table.getTableName())));
    }
}
