package dev.wdproxy.testkit.fake.hive;

import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.Function;

/** A database and its contents, by normalized name. */
final class StoredDatabase {
    final DbName name;
    final Map<String, StoredTable> tables = new TreeMap<>();
    final Map<String, Function> functions = new TreeMap<>();
    Database database;

    StoredDatabase(DbName name, Database database) {
        this.name = name;
        this.database = database;
    }
}
