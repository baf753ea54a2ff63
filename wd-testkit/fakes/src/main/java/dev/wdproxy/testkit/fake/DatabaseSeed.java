package dev.wdproxy.testkit.fake;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.Function;
import org.apache.hadoop.hive.metastore.api.FunctionType;
import org.apache.hadoop.hive.metastore.api.PrincipalType;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.thrift.TException;

/** What a database holds when its fake starts. For the thread that builds the fake. */
public final class DatabaseSeed {
    private final String name;
    private final Map<String, String> parameters = new LinkedHashMap<>();
    private final List<TableSeed> tables = new ArrayList<>();
    private final List<Function> functions = new ArrayList<>();

    DatabaseSeed(String name) {
        this.name = name;
    }

    public DatabaseSeed parameter(String key, String value) {
        parameters.put(key, value);
        return this;
    }

    /** An external table with the one column {@code id int}. */
    public DatabaseSeed table(String table) {
        return table(table, seed -> {});
    }

    public DatabaseSeed table(String table, Consumer<TableSeed> details) {
        TableSeed seed = new TableSeed(name, table);
        details.accept(seed);
        tables.add(seed);
        return this;
    }

    /** A view with {@code sql} as both its original and its expanded text. */
    public DatabaseSeed view(String view, String sql) {
        return table(
                view,
                seed -> seed.edit(table -> {
                    table.setTableType("VIRTUAL_VIEW");
                    table.getParameters().remove("EXTERNAL");
                    table.setViewOriginalText(sql);
                    table.setViewExpandedText(sql);
                }));
    }

    public DatabaseSeed function(String function, String className) {
        functions.add(new Function(
                function, name, className, TableSeed.OWNER, PrincipalType.USER, 0, FunctionType.JAVA, List.of()));
        return this;
    }

    void createIn(Iface metastore) {
        try {
            if (!metastore.get_all_databases().contains(name.toLowerCase(Locale.ROOT))) {
                metastore.create_database(new Database(name, null, null, Map.of()));
            }
            if (!parameters.isEmpty()) {
                Database database = metastore.get_database(name);
                parameters.forEach(database::putToParameters);
                metastore.alter_database(name, database);
            }
            for (TableSeed table : tables) {
                table.createIn(metastore);
            }
            for (Function function : functions) {
                metastore.create_function(function);
            }
        } catch (TException e) {
            throw new IllegalArgumentException("Cannot seed database " + name + ": " + e.getMessage(), e);
        }
    }
}
