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

/** Asks the guards what one call's caller may write, using calls that are checked but never sent. */
record Guards(ByteCall call, Chain chain) {
    /** True if the caller may drop the table, or alter the database. A guard that fails counts as a refusal. */
    boolean allow(PhysicalMetastore metastore, Target name) {
        return !metastore.isRestricted()
                || metastore.entries().stream().anyMatch(entry -> allow(entry, sampleWrite(metastore, name)));
    }

    private boolean allow(Metastore entry, TBase<?, ?> write) {
        try {
            chain.check(ByteCall.of(write, call.exchange()).to(entry));
            return true;
        } catch (TException refused) {
            return false;
        }
    }

    private static TBase<?, ?> sampleWrite(PhysicalMetastore metastore, Target name) {
        String database = metastore.scanner().markedName(name);
        if (name.table() != null) {
            return new drop_table_args(database, name.table(), true);
        }
        Database same = new Database();
        same.setName(name.database());
        same.setCatalogName(metastore.scanner().hasCatalogs() ? name.catalog() : null);
        return new alter_database_args(database, same);
    }
}
