package dev.wdproxy.testkit.fake.hive;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.AddCheckConstraintRequest;
import org.apache.hadoop.hive.metastore.api.AddDefaultConstraintRequest;
import org.apache.hadoop.hive.metastore.api.AddForeignKeyRequest;
import org.apache.hadoop.hive.metastore.api.AddNotNullConstraintRequest;
import org.apache.hadoop.hive.metastore.api.AddPrimaryKeyRequest;
import org.apache.hadoop.hive.metastore.api.AddUniqueConstraintRequest;
import org.apache.hadoop.hive.metastore.api.AllTableConstraintsRequest;
import org.apache.hadoop.hive.metastore.api.AllTableConstraintsResponse;
import org.apache.hadoop.hive.metastore.api.CheckConstraintsRequest;
import org.apache.hadoop.hive.metastore.api.CheckConstraintsResponse;
import org.apache.hadoop.hive.metastore.api.CreateTableRequest;
import org.apache.hadoop.hive.metastore.api.DefaultConstraintsRequest;
import org.apache.hadoop.hive.metastore.api.DefaultConstraintsResponse;
import org.apache.hadoop.hive.metastore.api.DropConstraintRequest;
import org.apache.hadoop.hive.metastore.api.ForeignKeysRequest;
import org.apache.hadoop.hive.metastore.api.ForeignKeysResponse;
import org.apache.hadoop.hive.metastore.api.InvalidObjectException;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.NotNullConstraintsRequest;
import org.apache.hadoop.hive.metastore.api.NotNullConstraintsResponse;
import org.apache.hadoop.hive.metastore.api.PrimaryKeysRequest;
import org.apache.hadoop.hive.metastore.api.PrimaryKeysResponse;
import org.apache.hadoop.hive.metastore.api.SQLAllTableConstraints;
import org.apache.hadoop.hive.metastore.api.SQLCheckConstraint;
import org.apache.hadoop.hive.metastore.api.SQLDefaultConstraint;
import org.apache.hadoop.hive.metastore.api.SQLForeignKey;
import org.apache.hadoop.hive.metastore.api.SQLNotNullConstraint;
import org.apache.hadoop.hive.metastore.api.SQLPrimaryKey;
import org.apache.hadoop.hive.metastore.api.SQLUniqueConstraint;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.UniqueConstraintsRequest;
import org.apache.hadoop.hive.metastore.api.UniqueConstraintsResponse;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/** Keys and other constraints, and the ways of creating a table that carry them. */
interface ConstraintCalls extends Calls {
    @Override
    default void create_table_with_constraints(
            Table table,
            List<SQLPrimaryKey> primary,
            List<SQLForeignKey> foreign,
            List<SQLUniqueConstraint> unique,
            List<SQLNotNullConstraint> notNull,
            List<SQLDefaultConstraint> defaults,
            List<SQLCheckConstraint> checks)
            throws TException {
        List<TBase<?, ?>> columns = new ArrayList<>(Names.orEmpty(primary));
        columns.addAll(Names.orEmpty(foreign));
        // Hive 2 skips the arguments that it doesn't know.
        if (store().hasCatalogs()) {
            Stream.of(unique, notNull, defaults, checks)
                    .filter(Objects::nonNull)
                    .forEach(columns::addAll);
        }
        int events = store().events.entries.size();
        create_table(table);
        try {
            columns.forEach(column -> new Struct(column).set("catName", table.getCatName()));
            add(columns);
        } catch (TException e) {
            drop_table(
                    store().hasCatalogs() ? "@" + table.getCatName() + "#" + table.getDbName() : table.getDbName(),
                    table.getTableName(),
                    false);
            store().events
                    .entries
                    .subList(events, store().events.entries.size())
                    .clear();
            throw e;
        }
    }

    @Override
    default void create_table_req(CreateTableRequest request) throws TException {
        create_table_with_constraints(
                request.getTable(),
                request.getPrimaryKeys(),
                request.getForeignKeys(),
                request.getUniqueConstraints(),
                request.getNotNullConstraints(),
                request.getDefaultConstraints(),
                request.getCheckConstraints());
    }

    @Override
    default void add_primary_key(AddPrimaryKeyRequest request) throws TException {
        add(request.getPrimaryKeyCols());
    }

    @Override
    default void add_foreign_key(AddForeignKeyRequest request) throws TException {
        add(request.getForeignKeyCols());
    }

    @Override
    default void add_unique_constraint(AddUniqueConstraintRequest request) throws TException {
        add(request.getUniqueConstraintCols());
    }

    @Override
    default void add_not_null_constraint(AddNotNullConstraintRequest request) throws TException {
        add(request.getNotNullConstraintCols());
    }

    @Override
    default void add_default_constraint(AddDefaultConstraintRequest request) throws TException {
        add(request.getDefaultConstraintCols());
    }

    @Override
    default void add_check_constraint(AddCheckConstraintRequest request) throws TException {
        add(request.getCheckConstraintCols());
    }

    private void add(List<? extends TBase<?, ?>> columns) throws TException {
        List<Constraint> added = new ArrayList<>();
        for (TBase<?, ?> column : columns) {
            Constraint constraint = Constraint.of(store(), column);
            if (column instanceof SQLPrimaryKey
                    && !of(SQLPrimaryKey.class, constraint.table()).isEmpty()) {
                throw new MetaException("Primary key already exists for: "
                        + constraint.table().table.getTableName());
            }
            if (store().constraints.stream()
                    .anyMatch(other -> other.table().equals(constraint.table())
                            && other.name().equals(constraint.name()))) {
                throw new InvalidObjectException("Constraint name already exists: " + constraint.name());
            }
            added.add(constraint);
        }
        store().constraints.addAll(added);
        store().events.keysAdded(added);
    }

    /** Hive also finds a foreign key by the table that it refers to. */
    @Override
    default void drop_constraint(DropConstraintRequest request) throws TException {
        Predicate<StoredTable> table = is(request.getCatName(), request.getDbname(), request.getTablename());
        String name = Names.normal(request.getConstraintname());
        if (!store().constraints
                .removeIf(constraint -> constraint.name().equals(name)
                        && (table.test(constraint.table())
                                || (constraint.parent() != null && table.test(constraint.parent()))))) {
            throw new InvalidObjectException("The constraint: " + name + " does not exist for the associated table: "
                    + request.getDbname() + "." + request.getTablename());
        }
    }

    @Override
    default PrimaryKeysResponse get_primary_keys(PrimaryKeysRequest request) {
        return new PrimaryKeysResponse(
                find(SQLPrimaryKey.class, request.getCatName(), request.getDb_name(), request.getTbl_name()));
    }

    /** Either side may be left out, but for the child's database in Hive 2. */
    @Override
    default ForeignKeysResponse get_foreign_keys(ForeignKeysRequest request) throws MetaException {
        if (!store().hasCatalogs() && !request.isSetForeign_db_name()) {
            throw new MetaException("java.lang.NullPointerException");
        }
        Predicate<StoredTable> parent =
                is(request.getCatName(), request.getParent_db_name(), request.getParent_tbl_name());
        Predicate<StoredTable> child =
                is(request.getCatName(), request.getForeign_db_name(), request.getForeign_tbl_name());
        return new ForeignKeysResponse(store().constraints.stream()
                .filter(key -> key.parent() != null && parent.test(key.parent()) && child.test(key.table()))
                .map(key -> (SQLForeignKey) key.current())
                .toList());
    }

    @Override
    default UniqueConstraintsResponse get_unique_constraints(UniqueConstraintsRequest request) {
        return new UniqueConstraintsResponse(
                find(SQLUniqueConstraint.class, request.getCatName(), request.getDb_name(), request.getTbl_name()));
    }

    @Override
    default NotNullConstraintsResponse get_not_null_constraints(NotNullConstraintsRequest request) {
        return new NotNullConstraintsResponse(
                find(SQLNotNullConstraint.class, request.getCatName(), request.getDb_name(), request.getTbl_name()));
    }

    @Override
    default DefaultConstraintsResponse get_default_constraints(DefaultConstraintsRequest request) {
        return new DefaultConstraintsResponse(
                find(SQLDefaultConstraint.class, request.getCatName(), request.getDb_name(), request.getTbl_name()));
    }

    @Override
    default CheckConstraintsResponse get_check_constraints(CheckConstraintsRequest request) {
        return new CheckConstraintsResponse(
                find(SQLCheckConstraint.class, request.getCatName(), request.getDb_name(), request.getTbl_name()));
    }

    @Override
    default AllTableConstraintsResponse get_all_table_constraints(AllTableConstraintsRequest request) {
        String catalog = request.getCatName();
        String database = request.getDbName();
        String table = request.getTblName();
        SQLAllTableConstraints all = new SQLAllTableConstraints();
        all.setPrimaryKeys(find(SQLPrimaryKey.class, catalog, database, table));
        all.setForeignKeys(find(SQLForeignKey.class, catalog, database, table));
        all.setUniqueConstraints(find(SQLUniqueConstraint.class, catalog, database, table));
        all.setNotNullConstraints(find(SQLNotNullConstraint.class, catalog, database, table));
        all.setDefaultConstraints(find(SQLDefaultConstraint.class, catalog, database, table));
        all.setCheckConstraints(find(SQLCheckConstraint.class, catalog, database, table));
        return new AllTableConstraintsResponse(all);
    }

    private <T> List<T> find(Class<T> kind, String catalog, String database, String table) {
        return store().findTable(store().name(catalog, database), table)
                .map(stored -> of(kind, stored))
                .orElse(List.of());
    }

    private <T> List<T> of(Class<T> kind, StoredTable table) {
        return store().constraints.stream()
                .filter(constraint -> constraint.table().equals(table) && kind.isInstance(constraint.column()))
                .map(constraint -> kind.cast(constraint.current()))
                .toList();
    }

    /** A null database or table matches any. */
    private Predicate<StoredTable> is(@Nullable String catalog, @Nullable String database, @Nullable String name) {
        return stored -> store().name(stored.table.getCatName(), stored.table.getDbName())
                        .equals(store().name(catalog, requireNonNullElse(database, stored.table.getDbName())))
                && (name == null || name.equalsIgnoreCase(stored.table.getTableName()));
    }
}
