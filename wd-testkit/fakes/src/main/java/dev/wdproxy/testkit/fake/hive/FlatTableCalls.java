package dev.wdproxy.testkit.fake.hive;

import java.util.List;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TException;

/**
 * The two table reads that Hive dropped after 4.0.0, and that {@code Iface} therefore lacks. Any thread may call them;
 * they take the {@link Metastore}'s lock.
 */
public interface FlatTableCalls {
    Table getTable(String database, String table) throws TException;

    List<Table> getTables(String database, List<String> tables) throws TException;
}
