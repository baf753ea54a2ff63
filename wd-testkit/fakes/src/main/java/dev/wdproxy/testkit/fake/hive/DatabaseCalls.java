package dev.wdproxy.testkit.fake.hive;

import static dev.wdproxy.spi.operation.HiveVersion.V4_1;
import static java.util.Objects.requireNonNullElse;

import java.util.HashMap;
import java.util.List;
import org.apache.hadoop.hive.metastore.api.AlreadyExistsException;
import org.apache.hadoop.hive.metastore.api.AlterCatalogRequest;
import org.apache.hadoop.hive.metastore.api.AlterDatabaseRequest;
import org.apache.hadoop.hive.metastore.api.Catalog;
import org.apache.hadoop.hive.metastore.api.CreateCatalogRequest;
import org.apache.hadoop.hive.metastore.api.CreateDatabaseRequest;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.DatabaseType;
import org.apache.hadoop.hive.metastore.api.DropCatalogRequest;
import org.apache.hadoop.hive.metastore.api.DropDatabaseRequest;
import org.apache.hadoop.hive.metastore.api.GetCatalogRequest;
import org.apache.hadoop.hive.metastore.api.GetCatalogResponse;
import org.apache.hadoop.hive.metastore.api.GetCatalogsResponse;
import org.apache.hadoop.hive.metastore.api.GetDatabaseObjectsRequest;
import org.apache.hadoop.hive.metastore.api.GetDatabaseObjectsResponse;
import org.apache.hadoop.hive.metastore.api.GetDatabaseRequest;
import org.apache.hadoop.hive.metastore.api.InvalidObjectException;
import org.apache.hadoop.hive.metastore.api.InvalidOperationException;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.PrincipalType;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/** Catalogs and databases. */
interface DatabaseCalls extends Calls {
    @Override
    default void create_catalog(CreateCatalogRequest request) throws TException {
        Catalog catalog = request.getCatalog();
        if (store().catalogs.containsKey(Names.normal(catalog.getName()))) {
            throw new AlreadyExistsException("Catalog " + catalog.getName() + " already exists");
        }
        if (!store().isValidName(catalog.getName(), false)) {
            throw new InvalidObjectException(catalog.getName() + " is not a valid catalog name");
        }
        if (!catalog.isSetLocationUri()) {
            throw new InvalidObjectException("You must specify a path for the catalog");
        }
        catalog.setName(Names.normal(catalog.getName()));
        store().addCatalog(catalog, "Default database for catalog " + catalog.getName());
    }

    @Override
    default GetCatalogResponse get_catalog(GetCatalogRequest request) throws TException {
        return new GetCatalogResponse(catalog(request.getName()));
    }

    @Override
    default GetCatalogsResponse get_catalogs() {
        return new GetCatalogsResponse(List.copyOf(store().catalogs.keySet()));
    }

    @Override
    default void alter_catalog(AlterCatalogRequest request) throws TException {
        Catalog catalog = catalog(request.getName());
        if (!catalog.getName().equals(request.getNewCat().getName())) {
            throw new InvalidOperationException("You cannot change a catalog's name");
        }
        catalog.setDescription(request.getNewCat().getDescription());
        catalog.setLocationUri(request.getNewCat().getLocationUri());
    }

    @Override
    default void drop_catalog(DropCatalogRequest request) throws TException {
        String name = Names.normal(request.getName());
        if (name.equals(Store.DEFAULT_CATALOG)) {
            throw new MetaException("Can not drop hive catalog");
        }
        if (store().version.isAtLeast(V4_1)
                && request.isIfExists()
                && !store().catalogs.containsKey(name)) {
            return;
        }
        catalog(name);
        DbName defaultDatabase = new DbName(name, Store.DEFAULT_DATABASE);
        for (StoredDatabase database : store().matching(name, null)) {
            if (!database.name.equals(defaultDatabase) || !database.tables.isEmpty()) {
                throw new InvalidOperationException(
                        "There are non-default databases in the catalog " + name + " so it cannot be dropped.");
            }
        }
        store().databases.remove(defaultDatabase);
        store().catalogs.remove(name);
    }

    private Catalog catalog(String name) throws NoSuchObjectException {
        Catalog catalog = store().catalogs.get(Names.normal(name));
        if (catalog == null) {
            throw new NoSuchObjectException("No catalog " + name);
        }
        return catalog;
    }

    @Override
    default void create_database(Database database) throws TException {
        DbName name = store().name(database.getCatalogName(), database.getName());
        if (store().databases.containsKey(name)) {
            throw new AlreadyExistsException("Database " + database.getName() + " already exists");
        }
        if (!store().isValidName(database.getName(), false)) {
            throw new InvalidObjectException(database.getName() + " is not a valid database name");
        }
        Catalog catalog = store().catalogs.get(name.catalog());
        if (catalog == null) {
            throw new InvalidObjectException("No such catalog " + database.getCatalogName());
        }

        database.setCatalogName(store().catalogField(name));
        if (!database.isSetLocationUri()) {
            database.setLocationUri(catalog.getLocationUri() + "/" + name.name() + ".db");
        }
        if (!database.isSetParameters()) {
            database.setParameters(new HashMap<>());
        }
        if (store().isHive4()) {
            database.setCreateTime(Store.now());
            database.setType(requireNonNullElse(database.getType(), DatabaseType.NATIVE));
            if (!database.isSetOwnerName()) {
                database.setOwnerName(session().user());
            }
        }
        database.setOwnerType(requireNonNullElse(database.getOwnerType(), PrincipalType.USER));
        // The event keeps the client's spelling.
        store().events.database("CREATE_DATABASE", database);
        database.setName(name.name());
        store().databases.put(name, new StoredDatabase(name, database));
    }

    @Override
    default void create_database_req(CreateDatabaseRequest request) throws TException {
        Database database = new Database(
                request.getDatabaseName(), request.getDescription(), request.getLocationUri(), request.getParameters());
        database.setCatalogName(request.getCatalogName());
        database.setOwnerName(request.getOwnerName());
        database.setOwnerType(request.getOwnerType());
        database.setManagedLocationUri(request.getManagedLocationUri());
        database.setType(request.getType());
        database.setConnector_name(request.getDataConnectorName());
        database.setRemote_dbname(request.getRemote_dbname());
        create_database(database);
    }

    @Override
    default Database get_database(String name) throws TException {
        return store().database(store().flat(given(name))).database;
    }

    @Override
    default Database get_database_req(GetDatabaseRequest request) throws TException {
        return store().database(store().nameNeedingCatalog(request.getCatalogName(), request.getName())).database;
    }

    @Override
    default List<String> get_all_databases() throws TException {
        return get_databases("*");
    }

    @Override
    default List<String> get_databases(String pattern) throws TException {
        return store().matching(given(pattern)).stream()
                .map(stored -> stored.name.name())
                .toList();
    }

    private @Nullable String given(@Nullable String name) throws MetaException {
        if (name == null && store().hasCatalogs()) {
            throw new MetaException("Database name cannot be null.");
        }
        return name;
    }

    @Override
    default GetDatabaseObjectsResponse get_databases_req(GetDatabaseObjectsRequest request) {
        return new GetDatabaseObjectsResponse(store().matching(request.getCatalogName(), request.getPattern()).stream()
                .map(stored -> stored.database)
                .toList());
    }

    /** Hive changes some fields and ignores the others, the name among them. */
    @Override
    default void alter_database(String name, Database changed) throws TException {
        if (!store().hasCatalogs() && !store().databases.containsKey(store().flat(name))) {
            // Hive 2 doesn't notice.
            return;
        }
        Database database = get_database(name);
        Database before = database.deepCopy();
        database.setParameters(requireNonNullElse(changed.getParameters(), new HashMap<>()));
        database.setOwnerName(changed.getOwnerName());
        if (changed.isSetOwnerType()) {
            database.setOwnerType(changed.getOwnerType());
        }
        if (store().hasCatalogs() && changed.isSetDescription()) {
            database.setDescription(changed.getDescription());
        }
        if (store().hasCatalogs() && changed.isSetLocationUri()) {
            database.setLocationUri(changed.getLocationUri());
        }
        store().events.databaseAltered(before, database);
    }

    @Override
    default void alter_database_req(AlterDatabaseRequest request) throws TException {
        alter_database(request.getOldDbName(), request.getNewDb());
    }

    @Override
    default void drop_database(String name, boolean deleteData, boolean cascade) throws TException {
        drop(store().flat(name), cascade);
    }

    @Override
    default void drop_database_req(DropDatabaseRequest request) throws TException {
        drop(store().nameNeedingCatalog(request.getCatalogName(), request.getName()), request.isCascade());
    }

    private void drop(DbName name, boolean cascade) throws TException {
        if (name.equals(new DbName(Store.DEFAULT_CATALOG, Store.DEFAULT_DATABASE))) {
            throw new MetaException(
                    "Can not drop default database" + (store().hasCatalogs() ? " in catalog hive" : ""));
        }
        if (!store().isHive4() && !store().databases.containsKey(name)) {
            // Before Hive 4, telling the listeners fails and hides the cause.
            throw new MetaException("java.lang.NullPointerException");
        }
        StoredDatabase stored = store().database(name);
        if (!cascade && !(stored.tables.isEmpty() && stored.functions.isEmpty())) {
            throw new InvalidOperationException("Database " + name.name() + " is not empty. One or more "
                    + (stored.tables.isEmpty() ? "functions" : "tables") + " exist.");
        }
        stored.functions.values().forEach(function -> store().events.function("DROP_FUNCTION", function));
        List.copyOf(stored.tables.values()).forEach(table -> store().drop(stored, table));
        store().databases.remove(name);
        store().events.database("DROP_DATABASE", stored.database);
    }
}
