package dev.wdproxy.runtime.diagnosis;

import dev.wdproxy.runtime.diagnosis.Explanation.Answer;
import dev.wdproxy.runtime.diagnosis.Explanation.Verdict;
import dev.wdproxy.runtime.generation.IdleChain;
import dev.wdproxy.runtime.message.ByteCall;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.Caller;
import dev.wdproxy.spi.Mapper;
import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.ProxyException;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.Tables;
import dev.wdproxy.spi.Target;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.InvalidOperationException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.alter_database_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.alter_table_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_database_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_table_req_args;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/** Tests a read and a write of one object, in its metastore's names. The write is only checked, never sent. */
record AccessProbe(IdleChain chain, Caller caller, Metastore metastore, Target own) {
    private static final String HIDDEN = "clients are told that it does not exist";

    Verdict readPassesGuards() {
        return askGuards(read());
    }

    Verdict writePassesGuards() {
        return askGuards(write());
    }

    /** Bypasses every plugin. If the caller is refused a connection, it stays unknown whether the object exists. */
    Verdict exists() {
        return send(chain.generation()::sendDirectly, "its metastore does not have it", Answer.UNKNOWN);
    }

    /** Makes a real read, because plugins behind the guards filter the reply. */
    Verdict survivesFilters() {
        return send(
                chain.generation().pipeline()::read,
                "a plugin behind the guards, such as a filter hook, hides it",
                Answer.NO);
    }

    private Verdict askGuards(TBase<?, ?> arguments) {
        try {
            return chain.call(caller, metastore, arguments, call -> {
                chain.generation().pipeline().check(call);
                return Verdict.YES;
            });
        } catch (CallRefusedException e) {
            return Verdict.no(e.getMessage());
        } catch (ProxyException e) {
            return Verdict.unknown(e);
        } catch (NoSuchObjectException | InvalidOperationException notFound) {
            return Verdict.no(HIDDEN);
        } catch (TException e) {
            return Verdict.no(e.getMessage());
        }
    }

    private Verdict send(Mapper<ByteCall, Reply> way, String ifNotFound, Answer ifRefused) {
        try {
            return chain.call(caller, metastore, read(), call -> {
                Reply unused = way.apply(call);
                return Verdict.YES;
            });
        } catch (NoSuchObjectException e) {
            return Verdict.no(ifNotFound);
        } catch (CallRefusedException e) {
            return new Verdict(ifRefused, e.getMessage());
        } catch (TException e) {
            return Verdict.unknown(e);
        }
    }

    private TBase<?, ?> read() {
        if (own.table() == null) {
            return new get_database_args(own.markedDatabase());
        }
        return new get_table_req_args(Tables.request(catalog(), own.database(), own.table()));
    }

    private TBase<?, ?> write() {
        if (own.table() == null) {
            Database database = new Database();
            database.setName(own.database());
            database.setCatalogName(catalog());
            return new alter_database_args(own.markedDatabase(), database);
        }
        Table table = new Table();
        table.setCatName(catalog());
        table.setDbName(own.database());
        table.setTableName(own.table());
        return new alter_table_args(own.markedDatabase(), own.table(), table);
    }

    private @Nullable String catalog() {
        return own.catalog().equals(Target.DEFAULT_CATALOG) ? null : own.catalog();
    }
}
