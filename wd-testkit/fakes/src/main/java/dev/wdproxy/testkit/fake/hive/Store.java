package dev.wdproxy.testkit.fake.hive;

import static dev.wdproxy.spi.operation.HiveVersion.V3_1;
import static dev.wdproxy.spi.operation.HiveVersion.V4_0_0;
import static dev.wdproxy.spi.operation.HiveVersion.V4_0_1;

import dev.wdproxy.spi.operation.HiveVersion;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Predicate;
import org.apache.hadoop.hive.metastore.api.Catalog;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.DatabaseType;
import org.apache.hadoop.hive.metastore.api.HiveObjectPrivilege;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.PrincipalType;
import org.apache.hadoop.hive.metastore.api.Role;
import org.apache.hadoop.hive.metastore.api.RolePrincipalGrant;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/** Everything that a fake holds, and how its version finds things by name. */
final class Store {
    static final String DEFAULT_CATALOG = "hive";
    static final String DEFAULT_DATABASE = "default";
    static final String WAREHOUSE = "file:/warehouse";
    static final Set<String> BUILT_IN_ROLES = Set.of("admin", "public");

    final HiveVersion version;
    final String uuid = UUID.randomUUID().toString();
    final long startTime = now();
    final Map<String, Catalog> catalogs = new TreeMap<>();
    final Map<DbName, StoredDatabase> databases =
            new TreeMap<>(Comparator.comparing(DbName::catalog).thenComparing(DbName::name));
    final List<Constraint> constraints = new ArrayList<>();
    final Map<String, Role> roles = new TreeMap<>();
    final List<RolePrincipalGrant> members = new ArrayList<>();
    final List<HiveObjectPrivilege> grants = new ArrayList<>();
    final Transactions transactions;
    final EventLog events;
    long lastTableId;
    String defaultCatalog = DEFAULT_CATALOG;

    Store(HiveVersion version) {
        this.version = version;
        transactions = new Transactions(version);
        events = new EventLog(version);
        BUILT_IN_ROLES.forEach(role -> roles.put(role, new Role(role, now(), role)));
        Catalog catalog = new Catalog(DEFAULT_CATALOG, WAREHOUSE);
        catalog.setDescription("Default catalog for Hive");
        addCatalog(catalog, "Default Hive database");
    }

    static int now() {
        return Math.toIntExact(Instant.now().getEpochSecond());
    }

    boolean hasCatalogs() {
        return version.isAtLeast(V3_1);
    }

    boolean isHive4() {
        return version.isAtLeast(V4_0_0);
    }

    boolean needsCatalog() {
        return version == V4_0_0 || version == V4_0_1;
    }

    void addCatalog(Catalog catalog, String descriptionOfDefault) {
        catalogs.put(catalog.getName(), catalog);
        DbName name = new DbName(catalog.getName(), DEFAULT_DATABASE);
        Database database = new Database(name.name(), descriptionOfDefault, catalog.getLocationUri(), new HashMap<>());
        database.setOwnerName("public");
        database.setOwnerType(PrincipalType.ROLE);
        database.setCatalogName(catalogField(name));
        if (isHive4()) {
            database.setCreateTime(now());
            database.setType(DatabaseType.NATIVE);
        }
        databases.put(name, new StoredDatabase(name, database));
    }

    /** What stored objects carry as their catalog. */
    @Nullable
    String catalogField(DbName name) {
        return hasCatalogs() ? name.catalog() : null;
    }

    /** A name from a struct, which has its own field for the catalog. Hive 2 ignores that field. */
    DbName name(@Nullable String catalog, @Nullable String database) {
        return new DbName(
                catalog == null || !hasCatalogs() ? defaultCatalog : Names.normal(catalog), Names.normal(database));
    }

    /** As {@link #name}, for the requests in which Hive 4.0 finds nothing when their optional catalog is unset. */
    DbName nameNeedingCatalog(@Nullable String catalog, @Nullable String database) throws NoSuchObjectException {
        if (catalog == null && needsCatalog()) {
            throw new NoSuchObjectException("database null." + database);
        }
        return name(catalog, database);
    }

    /** A name from a flat argument, which from Hive 3 on may be {@code @catalog#database}. */
    DbName flat(@Nullable String text) throws MetaException {
        if (text == null || !text.startsWith("@") || !hasCatalogs()) {
            return name(null, text);
        }
        int separator = text.indexOf('#');
        if (separator < 0) {
            throw new MetaException(text + " is prepended with the catalog marker but does not appear to have a"
                    + " catalog name in it");
        }
        String database = text.substring(separator + 1);
        return name(text.substring(1, separator), database.equals("!") ? "" : database);
    }

    /** The databases that a flat pattern selects. No pattern, as in {@code @catalog#}, selects all. */
    List<StoredDatabase> matching(@Nullable String text) throws MetaException {
        DbName name = flat(text);
        boolean all = text == null || (name.name().isEmpty() && text.endsWith("#"));
        return matching(name.catalog(), all ? null : name.name());
    }

    List<StoredDatabase> matching(@Nullable String catalog, @Nullable String pattern) {
        String wanted = name(catalog, null).catalog();
        Predicate<String> matches = Names.pattern(pattern);
        return databases.values().stream()
                .filter(database -> database.name.catalog().equals(wanted) && matches.test(database.name.name()))
                .toList();
    }

    StoredDatabase database(DbName name) throws NoSuchObjectException {
        StoredDatabase database = databases.get(name);
        if (database == null) {
            throw new NoSuchObjectException(describe(name));
        }
        return database;
    }

    /** Empty if there is no such database. */
    Map<String, StoredTable> tables(DbName name) {
        StoredDatabase database = databases.get(name);
        return database == null ? Map.of() : database.tables;
    }

    Optional<StoredTable> findTable(DbName database, @Nullable String table) {
        return Optional.ofNullable(tables(database).get(Names.normal(table)));
    }

    StoredTable table(DbName database, @Nullable String table) throws NoSuchObjectException {
        return findTable(database, table)
                .orElseThrow(() -> new NoSuchObjectException(qualified(database, table) + " table not found"));
    }

    StoredTable table(@Nullable String flatDatabase, @Nullable String table) throws TException {
        return table(flat(flatDatabase), table);
    }

    StoredTable table(@Nullable String catalog, @Nullable String database, @Nullable String table)
            throws NoSuchObjectException {
        return table(name(catalog, database), table);
    }

    void drop(StoredDatabase database, StoredTable stored) {
        database.tables.remove(stored.table.getTableName());
        constraints.removeIf(constraint -> constraint.involves(stored));
        events.table("DROP_TABLE", stored.table);
    }

    /** A database's name as error messages give it. */
    String describe(DbName database) {
        return isHive4() ? "database " + database : database.name();
    }

    /** A table's name as error messages give it. */
    String qualified(DbName database, @Nullable String table) {
        return (hasCatalogs() ? database.toString() : database.name()) + "." + table;
    }

    /** Hive allows {@code /} in table names, and Hive 4 most punctuation in both kinds. */
    boolean isValidName(@Nullable String name, boolean ofTable) {
        String special = isHive4() ? " \"%&'()*+,\\-./:;<=>?\\[\\]|{}$^!~#@`" : ofTable ? "/" : "";
        return name != null && name.matches("[\\w" + special + "]+");
    }
}
