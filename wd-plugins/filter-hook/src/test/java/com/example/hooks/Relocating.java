package com.example.hooks;

import java.util.List;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.metastore.DefaultMetaStoreFilterHookImpl;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.Table;

/** Puts the settings "mount.scheme" and "mount.root" before locations. It returns copies. */
public class Relocating extends DefaultMetaStoreFilterHookImpl {
    private final String prefix;

    public Relocating(Configuration conf) {
        super(conf);
        prefix = conf.get("mount.scheme", "") + Objects.requireNonNull(conf.get("mount.root"), "mount.root is not set");
    }

    @Override
    public Table filterTable(Table table) {
        Table copy = table.deepCopy();
        copy.getSd().setLocation(prefix + table.getSd().getLocation());
        return copy;
    }

    @Override
    public List<Table> filterTables(List<Table> tables) {
        return tables.stream().map(this::filterTable).toList();
    }

    @Override
    public Database filterDatabase(Database database) {
        database.setLocationUri(prefix);
        return database;
    }

    /** A hook of Hive 4.1, which treats a list of databases itself. */
    public static class Newer extends Relocating {
        public Newer(Configuration conf) {
            super(conf);
        }

        @Override
        public List<Database> filterDatabaseObjects(List<Database> databases) throws MetaException {
            databases.forEach(database -> database.setLocationUri("listed"));
            return super.filterDatabaseObjects(databases);
        }
    }
}
