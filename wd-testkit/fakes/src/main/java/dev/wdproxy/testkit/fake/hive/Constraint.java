package dev.wdproxy.testkit.fake.hive;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.InvalidObjectException;
import org.apache.hadoop.hive.metastore.api.SQLCheckConstraint;
import org.apache.hadoop.hive.metastore.api.SQLDefaultConstraint;
import org.apache.hadoop.hive.metastore.api.SQLForeignKey;
import org.apache.hadoop.hive.metastore.api.SQLNotNullConstraint;
import org.apache.hadoop.hive.metastore.api.SQLPrimaryKey;
import org.apache.hadoop.hive.metastore.api.SQLUniqueConstraint;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/** One column of a constraint. It points at its tables, and so follows them when they are renamed. */
record Constraint(
        TBase<?, ?> column, StoredTable table, @Nullable StoredTable parent) {
    private static final Map<Class<?>, String> NAME_FIELDS = Map.of(
            SQLPrimaryKey.class, "pk_name",
            SQLForeignKey.class, "fk_name",
            SQLUniqueConstraint.class, "uk_name",
            SQLNotNullConstraint.class, "nn_name",
            SQLDefaultConstraint.class, "dc_name",
            SQLCheckConstraint.class, "dc_name");

    /** Checks a column that a client sent, and names it if it has no name. */
    static Constraint of(Store store, TBase<?, ?> column) throws TException {
        Struct fields = new Struct(column);
        String catalog = fields.text("catName");
        Constraint constraint = column instanceof SQLForeignKey key
                ? new Constraint(
                        column,
                        having(
                                store,
                                store.name(catalog, key.getFktable_db()),
                                key.getFktable_name(),
                                key.getFkcolumn_name()),
                        having(
                                store,
                                store.name(catalog, key.getPktable_db()),
                                key.getPktable_name(),
                                key.getPkcolumn_name()))
                : new Constraint(
                        column,
                        having(
                                store,
                                store.name(catalog, fields.text("table_db")),
                                fields.text("table_name"),
                                fields.text("column_name")),
                        null);
        String name = constraint.name();
        fields.set(
                constraint.nameField(),
                name.isEmpty() ? constraint.nameField() + "_" + store.constraints.size() : name);
        return constraint;
    }

    private static StoredTable having(Store store, DbName database, @Nullable String table, @Nullable String column)
            throws InvalidObjectException {
        StoredTable stored = store.findTable(database, table)
                .orElseThrow(() -> new InvalidObjectException("Parent table not found: " + table));
        // A check may be about the whole table.
        if (column != null
                && Stream.concat(stored.table.getSd().getCols().stream(), stored.table.getPartitionKeys().stream())
                        .noneMatch(field -> field.getName().equalsIgnoreCase(column))) {
            throw new InvalidObjectException("Parent column not found: " + column);
        }
        return stored;
    }

    String name() {
        return Names.normal(new Struct(column).text(nameField()));
    }

    private String nameField() {
        return requireNonNull(NAME_FIELDS.get(column.getClass()));
    }

    boolean involves(StoredTable other) {
        return table.equals(other) || other.equals(parent);
    }

    /** The column, with the names that its tables have now. */
    TBase<?, ?> current() {
        Struct fields = new Struct(column);
        fields.set("catName", table.table.getCatName());
        if (parent == null) {
            fields.set("table_db", table.table.getDbName());
            fields.set("table_name", table.table.getTableName());
        } else {
            fields.set("fktable_db", table.table.getDbName());
            fields.set("fktable_name", table.table.getTableName());
            fields.set("pktable_db", parent.table.getDbName());
            fields.set("pktable_name", parent.table.getTableName());
        }
        return column;
    }
}
