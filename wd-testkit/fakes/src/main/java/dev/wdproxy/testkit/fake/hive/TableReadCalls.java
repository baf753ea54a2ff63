package dev.wdproxy.testkit.fake.hive;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.EnvironmentContext;
import org.apache.hadoop.hive.metastore.api.ExtendedTableInfo;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.GetFieldsRequest;
import org.apache.hadoop.hive.metastore.api.GetFieldsResponse;
import org.apache.hadoop.hive.metastore.api.GetSchemaRequest;
import org.apache.hadoop.hive.metastore.api.GetSchemaResponse;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.GetTableResult;
import org.apache.hadoop.hive.metastore.api.GetTablesExtRequest;
import org.apache.hadoop.hive.metastore.api.GetTablesRequest;
import org.apache.hadoop.hive.metastore.api.GetTablesResult;
import org.apache.hadoop.hive.metastore.api.InvalidOperationException;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.TableMeta;
import org.apache.hadoop.hive.metastore.api.UnknownDBException;
import org.apache.hadoop.hive.metastore.api.UnknownTableException;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/** Reading and listing tables and views. */
interface TableReadCalls extends Calls, FlatTableCalls {
    @Override
    default Table getTable(String database, String table) throws TException {
        return store().table(database, table).table;
    }

    @Override
    default GetTableResult get_table_req(GetTableRequest request) throws TException {
        return new GetTableResult(store().table(request.getCatName(), request.getDbName(), request.getTblName()).table);
    }

    @Override
    default List<Table> getTables(String database, List<String> tables) throws TException {
        return named(store().flat(database), tables, null);
    }

    @Override
    default GetTablesResult get_table_objects_by_name_req(GetTablesRequest request) throws TException {
        return new GetTablesResult(named(
                store().name(request.getCatName(), request.getDbName()),
                request.getTblNames(),
                store().isHive4() ? request.getTablesPattern() : null));
    }

    private List<Table> named(DbName database, @Nullable List<String> names, @Nullable String pattern)
            throws TException {
        if (names == null && pattern == null) {
            throw new InvalidOperationException(database.name() + " cannot find null tables");
        }
        if (!store().databases.containsKey(database) && (names == null || !names.isEmpty())) {
            throw new UnknownDBException(
                    "Could not find database " + (store().hasCatalogs() ? database : database.name()));
        }
        Set<String> wanted = Names.orEmpty(names).stream().map(Names::normal).collect(Collectors.toSet());
        return tables(database, pattern)
                .filter(table -> names == null || wanted.contains(table.getTableName()))
                .toList();
    }

    private Stream<Table> tables(DbName database, @Nullable String pattern) {
        Predicate<String> matches = Names.pattern(pattern);
        return store().tables(database).values().stream()
                .map(stored -> stored.table)
                .filter(table -> matches.test(table.getTableName()));
    }

    @Override
    default List<String> get_all_tables(String database) throws TException {
        return get_tables(database, "*");
    }

    @Override
    default List<String> get_tables(String database, String pattern) throws TException {
        return tables(store().flat(database), pattern).map(Table::getTableName).toList();
    }

    @Override
    default List<String> get_tables_by_type(String database, String pattern, String type) throws TException {
        if (!Set.of("MANAGED_TABLE", "EXTERNAL_TABLE", "VIRTUAL_VIEW", "MATERIALIZED_VIEW", "INDEX_TABLE")
                .contains(String.valueOf(type))) {
            throw new MetaException("java.lang.IllegalArgumentException: no table type " + type);
        }
        return tables(store().flat(database), pattern)
                .filter(table -> table.getTableType().equals(type))
                .map(Table::getTableName)
                .toList();
    }

    @Override
    default List<ExtendedTableInfo> get_tables_ext(GetTablesExtRequest request) {
        return tables(store().name(request.getCatalog(), request.getDatabase()), request.getTableNamePattern())
                .limit(request.getLimit() > 0 ? request.getLimit() : Long.MAX_VALUE)
                .map(table -> new ExtendedTableInfo(table.getTableName()))
                .toList();
    }

    @Override
    default List<TableMeta> get_table_meta(String databases, String tables, List<String> types) throws TException {
        return store().matching(databases).stream()
                .flatMap(database -> tables(database.name, tables))
                .filter(table -> Names.orEmpty(types).isEmpty() || types.contains(table.getTableType()))
                .map(this::summary)
                .toList();
    }

    private TableMeta summary(Table table) {
        TableMeta meta = new TableMeta(table.getDbName(), table.getTableName(), table.getTableType());
        meta.setComments(table.getParameters().get("comment"));
        if (store().isHive4()) {
            meta.setCatName(table.getCatName());
            meta.setOwnerName(table.getOwner());
            meta.setOwnerType(table.getOwnerType());
        }
        return meta;
    }

    @Override
    default List<String> get_table_names_by_filter(String database, String filter, short max) throws TException {
        if (filter == null) {
            throw new InvalidOperationException(filter + " cannot apply null filter");
        }
        Predicate<Table> matches = Filter.forTables(filter, store().isHive4());
        return Names.limit(
                tables(store().flat(database), null)
                        .filter(matches)
                        .map(Table::getTableName)
                        .toList(),
                max);
    }

    @Override
    default List<String> get_materialized_views_for_rewriting(String database) throws TException {
        return rewritable(store().flat(database)).map(Table::getTableName).toList();
    }

    @Override
    default List<Table> get_all_materialized_view_objects_for_rewriting() {
        return store().matching(null, null).stream()
                .flatMap(database -> rewritable(database.name))
                .toList();
    }

    private Stream<Table> rewritable(DbName database) {
        return tables(database, null)
                .filter(table -> table.getTableType().equals("MATERIALIZED_VIEW") && table.isRewriteEnabled());
    }

    @Override
    default List<FieldSchema> get_fields(String database, String table) throws TException {
        return columns(store().flat(database), table, false);
    }

    @Override
    default List<FieldSchema> get_fields_with_environment_context(
            String database, String table, EnvironmentContext context) throws TException {
        return get_fields(database, table);
    }

    @Override
    default GetFieldsResponse get_fields_req(GetFieldsRequest request) throws TException {
        return new GetFieldsResponse(
                columns(store().name(request.getCatName(), request.getDbName()), request.getTblName(), false));
    }

    @Override
    default List<FieldSchema> get_schema(String database, String table) throws TException {
        return columns(store().flat(database), table, true);
    }

    @Override
    default List<FieldSchema> get_schema_with_environment_context(
            String database, String table, EnvironmentContext context) throws TException {
        return get_schema(database, table);
    }

    @Override
    default GetSchemaResponse get_schema_req(GetSchemaRequest request) throws TException {
        return new GetSchemaResponse(
                columns(store().name(request.getCatName(), request.getDbName()), request.getTblName(), true));
    }

    private List<FieldSchema> columns(DbName database, String name, boolean withPartitionKeys) throws TException {
        try {
            Table table = store().table(database, name).table;
            List<FieldSchema> columns = new ArrayList<>(table.getSd().getCols());
            if (withPartitionKeys) {
                columns.addAll(table.getPartitionKeys());
            }
            return columns;
        } catch (NoSuchObjectException e) {
            throw new UnknownTableException(e.getMessage());
        }
    }
}
