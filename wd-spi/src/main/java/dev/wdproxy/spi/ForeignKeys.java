package dev.wdproxy.spi;

import dev.wdproxy.spi.naming.Names;
import dev.wdproxy.spi.operation.Action;
import dev.wdproxy.spi.operation.HiveVersion;
import java.util.List;
import java.util.function.Function;
import org.apache.hadoop.hive.metastore.api.CheckConstraintsRequest;
import org.apache.hadoop.hive.metastore.api.DefaultConstraintsRequest;
import org.apache.hadoop.hive.metastore.api.DropConstraintRequest;
import org.apache.hadoop.hive.metastore.api.ForeignKeysRequest;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.NotNullConstraintsRequest;
import org.apache.hadoop.hive.metastore.api.PrimaryKeysRequest;
import org.apache.hadoop.hive.metastore.api.SQLCheckConstraint;
import org.apache.hadoop.hive.metastore.api.SQLDefaultConstraint;
import org.apache.hadoop.hive.metastore.api.SQLForeignKey;
import org.apache.hadoop.hive.metastore.api.SQLNotNullConstraint;
import org.apache.hadoop.hive.metastore.api.SQLPrimaryKey;
import org.apache.hadoop.hive.metastore.api.SQLUniqueConstraint;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.hadoop.hive.metastore.api.UniqueConstraintsRequest;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/**
 * Hive also finds a foreign key by the table that it refers to, so {@code drop_constraint} on a parent can change a
 * child that it does not name. For guards; safe on any thread, and it blocks.
 */
public final class ForeignKeys {
    private ForeignKeys() {}

    /**
     * Refuses a routed call that would drop a foreign key of another table, unless that table passes the filter. Its side
     * calls go through the later guards, each of which checks the tables that it hides.
     *
     * @throws CallRefusedException also if the metastore lists the constraint neither as the table's nor as a child's.
     *     Hive 2 lists no children, and no version lists a foreign key unless the parent has a primary key on that column
     */
    public static void check(Call call, Chain chain, Filter<Target> mayChange) throws TException {
        for (Target child : childrenChangedBy(call, chain)) {
            if (!mayChange.keeps(child)) {
                throw refusal();
            }
        }
    }

    private static List<Target> childrenChangedBy(Call call, Chain chain) throws TException {
        if (call.operation().action() != Action.DROP_CONSTRAINT) {
            return List.of();
        }
        Target parent = call.targets().stream().findFirst().orElse(null);
        if (parent == null || parent.table() == null) {
            return List.of();
        }
        DropConstraintRequest drop = call.find(DropConstraintRequest.class).get(0);
        String name = Names.canonical(drop.getConstraintname());
        Iface metastore = chain.client(call.authoritative());
        try {
            String catalog = null;
            if (chain.version(call).isAtLeast(HiveVersion.V3_1)) {
                catalog = call.namesCatalog()
                        ? parent.catalog()
                        : chain.abilities(call).defaultCatalog();
                ForeignKeysRequest request = new ForeignKeysRequest(parent.database(), parent.table(), null, null);
                request.setCatName(catalog);
                List<Target> children = metastore.get_foreign_keys(request).getForeignKeys().stream()
                        .filter(key -> name.equalsIgnoreCase(key.getFk_name()))
                        .map(key -> new Target(
                                parent.catalog(),
                                Names.canonical(key.getFktable_db()),
                                Names.canonical(key.getFktable_name()),
                                true))
                        .distinct()
                        .toList();
                if (!children.isEmpty()) {
                    return children;
                }
            }
            if (!isOwn(name, catalog, parent.database(), parent.table(), metastore)) {
                throw refusal();
            }
            return List.of();
        } catch (NoSuchObjectException missingOrHidden) {
            return List.of();
        }
    }

    /** It neither names the child, which may be hidden, nor says that there is one. */
    private static CallRefusedException refusal() {
        return new CallRefusedException("the table lists no such constraint of its own, and a foreign key of another"
                + " table may not be dropped through it");
    }

    /**
     * Hive gives no table a constraint with the name of a foreign key that refers to it.
     *
     * @param catalog null on Hive 2, which has only keys
     */
    private static boolean isOwn(String name, @Nullable String catalog, String database, String table, Iface metastore)
            throws TException {
        ForeignKeysRequest foreign = new ForeignKeysRequest(null, null, database, table);
        foreign.setCatName(catalog);
        PrimaryKeysRequest primary = new PrimaryKeysRequest(database, table);
        primary.setCatName(catalog);
        if (has(
                        name,
                        SQLForeignKey::getFk_name,
                        metastore.get_foreign_keys(foreign).getForeignKeys())
                || has(
                        name,
                        SQLPrimaryKey::getPk_name,
                        metastore.get_primary_keys(primary).getPrimaryKeys())) {
            return true;
        }
        if (catalog == null) {
            return false;
        }
        var unique = new UniqueConstraintsRequest(catalog, database, table);
        var notNull = new NotNullConstraintsRequest(catalog, database, table);
        var defaults = new DefaultConstraintsRequest(catalog, database, table);
        var checks = new CheckConstraintsRequest(catalog, database, table);
        return has(
                        name,
                        SQLUniqueConstraint::getUk_name,
                        metastore.get_unique_constraints(unique).getUniqueConstraints())
                || has(
                        name,
                        SQLNotNullConstraint::getNn_name,
                        metastore.get_not_null_constraints(notNull).getNotNullConstraints())
                || has(
                        name,
                        SQLDefaultConstraint::getDc_name,
                        metastore.get_default_constraints(defaults).getDefaultConstraints())
                || has(
                        name,
                        SQLCheckConstraint::getDc_name,
                        metastore.get_check_constraints(checks).getCheckConstraints());
    }

    private static <T> boolean has(String name, Function<T, String> nameOf, List<T> constraints) {
        return constraints.stream().map(nameOf).anyMatch(name::equalsIgnoreCase);
    }
}
