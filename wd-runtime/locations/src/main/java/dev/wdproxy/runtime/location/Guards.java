package dev.wdproxy.runtime.location;

import dev.wdproxy.runtime.message.ByteCall;
import dev.wdproxy.spi.Chain;
import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.Target;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.alter_database_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.drop_table_args;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;

/** Asks the guards what one call's caller may write, with calls that are checked and never sent. */
record Guards(ByteCall call, Chain chain) {
    /** Deleting a table's files takes what dropping it does. A guard that cannot tell has not allowed it. */
    boolean allow(Site site, Target name) {
        return !site.isRestricted() || site.entries().stream().anyMatch(entry -> allow(entry, writeOf(site, name)));
    }

    private boolean allow(Metastore entry, TBase<?, ?> write) {
        try {
            chain.check(ByteCall.of(write, call.exchange()).to(entry));
            return true;
        } catch (TException refused) {
            return false;
        }
    }

    private static TBase<?, ?> writeOf(Site site, Target name) {
        String database = site.scan().marked(name);
        if (name.table() != null) {
            return new drop_table_args(database, name.table(), true);
        }
        Database same = new Database();
        same.setName(name.database());
        same.setCatalogName(site.scan().hasCatalogs() ? name.catalog() : null);
        return new alter_database_args(database, same);
    }
}
