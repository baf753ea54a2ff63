package dev.wdproxy.plugin.replica;

import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.Chain;
import dev.wdproxy.spi.Interceptor;
import dev.wdproxy.spi.MetastoreUnavailableException;
import dev.wdproxy.spi.Outcome;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.metrics.Counter;
import dev.wdproxy.spi.operation.Action;
import dev.wdproxy.spi.operation.Kind;
import dev.wdproxy.spi.operation.Trait;
import dev.wdproxy.support.call.StaleReads;
import dev.wdproxy.support.call.WriteTracker;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.thrift.TException;

/** Divides one metastore's calls between its writer and its replica. */
record Splitter(
        Duration maxLag,
        WriteTracker writes,
        BooleanSupplier unnotedWrites,
        PlainTables plainTables,
        Replica replica,
        Counter reads)
        implements Interceptor {
    /** The bytes of a boolean field, which some listings have beside their list. Any row is longer. */
    private static final int FLAG_SIZE = 4;

    @Override
    public Reply intercept(Call call, Chain chain) throws TException {
        if (call.writes() && !call.operation().is(Trait.BOOKKEEPING)) {
            return writes.proceed(call, chain, maxLag);
        }
        if (call.operation().kind() != Kind.READ || !StaleReads.areAllowedFor(call)) {
            return chain.proceed(call);
        }
        return read(call, chain);
    }

    private Reply read(Call call, Chain chain) throws TException {
        if (writes.version(call).isEmpty() || unnotedWrites.getAsBoolean()) {
            return fromWriter("recent_write", call, chain);
        }
        // Asking the writer what the table is would cost it as much as this call does.
        if (getsTable(call) && !call.targets().stream().allMatch(table -> plainTables.isTrusted(table, call))) {
            return fromWriter("not_known_plain", call, chain);
        }
        if (!replica.isUp(call, chain)) {
            return fromWriter("replica_down", call, chain);
        }
        if (call.operation().scope().looksIntoTables() && !plainTables.coverAllOf(call, chain)) {
            return fromWriter("not_known_plain", call, chain);
        }
        Reply reply;
        try {
            reply = replica.knowsSubjectOf(call, chain) ? replica.read(call, chain) : null;
        } catch (MetastoreUnavailableException e) {
            replica.avoid(e);
            return fromWriter("replica_down", call, chain);
        } catch (TException e) {
            return secondOpinion(e, call, chain);
        }
        if (reply == null) {
            return fromWriter("replica_too_old", call, chain);
        }
        if (getsTable(call) && !PlainTables.isPlain(reply)) {
            return fromWriter("not_known_plain", call, chain);
        }
        if (listsNothing(call, reply)) {
            return fromWriter("replica_empty", call, chain);
        }
        count("answered", call);
        return reply;
    }

    /** Hive's listings have no other way to say that their table or database is missing. */
    private static boolean listsNothing(Call call, Reply reply) throws TException {
        return switch (call.operation().action()) {
            case GET_PARTITIONS, LIST_PARTITION_NAMES, LIST_TABLES, GET_TABLE_META, LIST_FUNCTIONS, LIST_DATABASES ->
                reply.size() <= call.emptyListing().size() + FLAG_SIZE;
            default -> false;
        };
    }

    /** A replica's "not found" may only mean "not yet", so no client gets an exception of the replica's. */
    private Reply secondOpinion(TException first, Call call, Chain chain) throws TException {
        Reply reply = fromWriter("replica_exception", call, chain);
        // This is how a server fails, and slowly, when its database is gone.
        if (first instanceof MetaException || Outcome.of(first) == Outcome.FAILED) {
            replica.avoid(first);
        }
        return reply;
    }

    private Reply fromWriter(String reason, Call call, Chain chain) throws TException {
        count(reason, call);
        return getsTable(call) ? plainTables.fetch(call, chain) : chain.proceed(call);
    }

    private static boolean getsTable(Call call) {
        return call.operation().action() == Action.GET_TABLE;
    }

    private void count(String result, Call call) {
        reads.increment(call.metastore().orElseThrow().name(), result);
    }
}
