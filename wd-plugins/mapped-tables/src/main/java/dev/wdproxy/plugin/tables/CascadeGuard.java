package dev.wdproxy.plugin.tables;

import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.Target;
import dev.wdproxy.spi.TypedInterceptor;
import dev.wdproxy.spi.naming.Names;
import java.util.Map;
import org.apache.hadoop.hive.metastore.api.DropDatabaseRequest;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_all_tables_args;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/** Keeps a cascade from dropping hidden tables. Without one, the metastore itself refuses to drop what is not empty. */
abstract class CascadeGuard extends TypedInterceptor<Map<Metastore, TableRules>> {
    @Override
    public void drop_database(String name, boolean deleteData, boolean cascade) throws TException {
        requireSafe(cascade);
        next().drop_database(name, deleteData, cascade);
    }

    @Override
    public void drop_database_req(@Nullable DropDatabaseRequest request) throws TException {
        requireSafe(request != null && request.isCascade());
        next().drop_database_req(request);
    }

    private void requireSafe(boolean cascade) throws TException {
        TableRules rules = shared().get(call().metastore().orElseThrow());
        for (Target database : call().targets()) {
            if (cascade && rules != null && rules.byDatabase().containsKey(database.database())) {
                Call listing = call().withArguments(new get_all_tables_args(database.markedDatabase()))
                        .authoritative();
                if (!chain().proceed(listing).targets().stream().allMatch(rules::keeps)) {
                    throw new CallRefusedException(
                            "database " + Names.quoted(database.database()) + " holds tables that are not mapped");
                }
            }
        }
    }
}
