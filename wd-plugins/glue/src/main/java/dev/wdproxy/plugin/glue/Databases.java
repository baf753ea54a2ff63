package dev.wdproxy.plugin.glue;

import com.facebook.fb303.FacebookService;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.naming.HivePattern;
import dev.wdproxy.spi.naming.Names;
import dev.wdproxy.spi.operation.HiveVersion;
import dev.wdproxy.support.storage.Folder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.InvalidObjectException;
import org.apache.hadoop.hive.metastore.api.InvalidOperationException;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.alter_database_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.create_database_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.drop_database_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_all_databases_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_database_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_databases_args;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.services.glue.model.DatabaseInput;

/** The methods on databases. */
final class Databases {
    private static final Logger LOG = LoggerFactory.getLogger(Databases.class);
    private static final String DEFAULT = "default";
    private static final String HOW_TO_LOCATE =
            "give the database a location, or set hive.metastore.warehouse.dir in wd's configuration-properties";

    /**
     * Shown for a database whose location is unknown, since Spark cannot read one without. Spark also opens its file
     * system, so it is local. No folder can be made there, and an engine that tries quotes the remedy.
     */
    private static final String NOWHERE =
            "file:/proc/wd/give-the-database-a-location-or-set-hive.metastore.warehouse.dir";

    private Databases() {}

    static void declare(Methods methods) {
        methods.answer(get_database_args.class, (api, call) -> {
            var stored = get(api, call.getName());
            return ToHive.database(stored, Objects.requireNonNullElse(locationOf(api, stored), NOWHERE));
        });
        methods.answer(get_all_databases_args.class, (api, call) -> names(api, null));
        methods.answer(get_databases_args.class, (api, call) -> names(api, call.getPattern()));
        methods.act(
                create_database_args.class,
                (api, call) -> create(api, Methods.required(call.getDatabase(), "the database")));
        methods.act(
                alter_database_args.class,
                (api, call) -> alter(api, call.getDbname(), Methods.required(call.getDb(), "the database")));
        methods.act(
                drop_database_args.class,
                (api, call) -> drop(api, call.getName(), call.isDeleteData(), call.isCascade()));
        methods.answer(FacebookService.getVersion_args.class, (api, call) -> probe(api));
    }

    static software.amazon.awssdk.services.glue.model.Database get(Api api, String name) throws TException {
        return api.find(
                        "database " + name,
                        glue -> glue.getDatabase(
                                request -> request.catalogId(api.account()).name(name)))
                .database();
    }

    /** Glue's databases often have none, and then lie where a metastore would have put them. Null if that is unknown. */
    static @Nullable String locationOf(Api api, software.amazon.awssdk.services.glue.model.Database database)
            throws TException {
        String own = ToGlue.blankToNull(database.locationUri());
        return own != null ? own : inWarehouse(api, database.name());
    }

    /** The location of each database but the links, whose tables are another's. */
    static Map<String, String> locations(Api api) throws TException {
        String directory = warehouseDirectory(api);
        Map<String, String> locations = new HashMap<>();
        for (var database : all(api)) {
            String own = ToGlue.blankToNull(database.locationUri());
            if (database.targetDatabase() == null) {
                locations.put(
                        database.name(),
                        own != null ? own : directory != null ? under(directory, database.name()) : NOWHERE);
            }
        }
        return locations;
    }

    private static @Nullable String inWarehouse(Api api, String name) throws TException {
        String directory = warehouseDirectory(api);
        if (directory == null && api.catalog().warned().compareAndSet(false, true)) {
            LOG.warn(
                    "Glue's database {} has no location, so each new table needs its own; {}",
                    Names.quoted(name),
                    HOW_TO_LOCATE);
        }
        return directory == null ? null : under(directory, name);
    }

    private static String under(String directory, String name) {
        return name.equals(DEFAULT) ? directory : PartitionNames.under(directory, PartitionNames.escape(name) + ".db");
    }

    /** In Hive, the database {@code default} lies at the root of the warehouse. */
    private static @Nullable String warehouseDirectory(Api api) throws TException {
        if (api.catalog().directory() != null) {
            return api.catalog().directory();
        }
        try {
            return ToGlue.blankToNull(get(api, DEFAULT).locationUri());
        } catch (NoSuchObjectException | MetaException e) {
            // The catalog need not have that database, nor wd the right to see it.
            return null;
        }
    }

    /** Where a table lies unless it is told otherwise. */
    static @Nullable String defaultLocation(Api api, Table table) throws TException {
        String parent = locationOf(api, get(api, table.getDbName()));
        return parent == null ? null : PartitionNames.under(parent, PartitionNames.escape(table.getTableName()));
    }

    /** Whether a location is missing, or is made from the one that stands for none. */
    static boolean isNowhere(@Nullable String location) {
        return location == null
                || location.isBlank()
                || location.replaceFirst("^file:///", "file:/").startsWith(NOWHERE);
    }

    static InvalidObjectException needsLocation(Table table) {
        return new InvalidObjectException(
                TableReads.subject(table) + " needs a location, since its database has none; " + HOW_TO_LOCATE);
    }

    private static List<software.amazon.awssdk.services.glue.model.Database> all(Api api) throws TException {
        return api.readAll(
                "the catalog",
                (glue, token) -> glue.getDatabases(
                        request -> request.catalogId(api.account()).nextToken(token)),
                page -> page.databaseList(),
                page -> page.nextToken());
    }

    static List<String> names(Api api, @Nullable String pattern) throws TException {
        return all(api).stream()
                .map(database -> database.name())
                .filter(matching(pattern))
                .sorted()
                .toList();
    }

    /** Glue's own patterns are of another syntax, so wd does the matching. */
    static Predicate<String> matching(@Nullable String pattern) {
        HivePattern parsed = pattern == null ? HivePattern.ALL : HivePattern.parse(pattern);
        return name -> parsed.matches(ToGlue.lowerCase(name));
    }

    /** It is asked to learn whether the server is there, so Glue must answer something. */
    private static String probe(Api api) throws TException {
        try {
            Object unused = get(api, DEFAULT);
        } catch (NoSuchObjectException | MetaException stillAnAnswer) {
            // The catalog need not have that database, nor wd the right to see it.
        }
        return HiveVersion.V2_3.toString();
    }

    private static void create(Api api, Database database) throws TException {
        if (isNowhere(database.getLocationUri())) {
            database.setLocationUri(inWarehouse(api, database.getName()));
        }
        DatabaseInput input = input(database).build();
        Object unused = api.write(
                "Database " + database.getName(),
                glue -> glue.createDatabase(
                        request -> request.catalogId(api.account()).databaseInput(input)));
        api.catalog().warehouse().create(api, database.getLocationUri(), "the database was created");
    }

    private static void alter(Api api, String name, Database database) throws TException {
        var old = get(api, name);
        if (!name.equals(database.getName())) {
            throw new CallRefusedException("Glue cannot rename a database");
        }
        if (old.targetDatabase() != null || old.federatedDatabase() != null) {
            throw new CallRefusedException("database " + name + " is a link in Glue, which an alter would break");
        }
        if (isNowhere(database.getLocationUri())) {
            database.setLocationUri(old.locationUri());
        }
        DatabaseInput input = input(database)
                .createTableDefaultPermissions(
                        old.hasCreateTableDefaultPermissions() ? old.createTableDefaultPermissions() : null)
                .build();
        Object unused = api.write(
                "database " + name,
                glue -> glue.updateDatabase(
                        request -> request.catalogId(api.account()).name(name).databaseInput(input)));
    }

    private static DatabaseInput.Builder input(Database database) {
        Map<String, String> parameters =
                database.isSetParameters() ? new HashMap<>(database.getParameters()) : new HashMap<>();
        if (database.isSetOwnerName()) {
            parameters.put(ToHive.OWNER, database.getOwnerName());
        }
        if (database.isSetOwnerType()) {
            parameters.put(ToHive.OWNER_TYPE, database.getOwnerType().name());
        }
        return DatabaseInput.builder()
                .name(database.getName())
                .description(database.getDescription())
                .locationUri(ToGlue.blankToNull(database.getLocationUri()))
                .parameters(parameters);
    }

    private static void drop(Api api, String name, boolean deleteData, boolean cascade) throws TException {
        if (name.equals(DEFAULT)) {
            throw new MetaException("Can not drop default database");
        }
        // Deleting a link deletes none of the tables that are listed through it.
        var stored = get(api, name);
        boolean isLink = stored.targetDatabase() != null;
        List<Table> tables = TableReads.all(api, name);
        // Glue always cascades.
        if (!cascade && !(tables.isEmpty() && Functions.all(api, name).isEmpty())) {
            throw new InvalidOperationException(
                    "Database " + name + " is not empty. One or more tables or functions exist.");
        }
        ManagedFolders managed = new ManagedFolders(api, name);
        List<Folder> folders = deleteData && !isLink ? managed.ofDatabase(locationOf(api, stored), tables) : List.of();
        Object unused = api.write(
                "database " + name,
                glue -> glue.deleteDatabase(
                        request -> request.catalogId(api.account()).name(name)));
        managed.delete(folders, "the database was dropped");
    }
}
