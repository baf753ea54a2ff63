package dev.wdproxy.plugin.cache;

import dev.wdproxy.plugin.cache.Answers.Answer;
import dev.wdproxy.plugin.cache.Answers.Fetched;
import dev.wdproxy.plugin.cache.Answers.Source;
import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.Chain;
import dev.wdproxy.spi.Interceptor;
import dev.wdproxy.spi.MetastoreUnavailableException;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.Target;
import dev.wdproxy.spi.metrics.Counter;
import dev.wdproxy.spi.operation.Action;
import dev.wdproxy.spi.operation.Kind;
import dev.wdproxy.spi.operation.Operation;
import dev.wdproxy.spi.operation.Scope;
import dev.wdproxy.spi.operation.Trait;
import dev.wdproxy.support.call.StaleReads;
import dev.wdproxy.support.call.WriteTracker;
import java.time.Duration;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_table_req_args;
import org.apache.thrift.TException;

/** Decides which of one metastore's reads may come from memory, and notes its writes before their clients hear of them. */
record MetastoreCache(
        WriteTracker writes, Answers answers, UncachedTables uncached, BooleanSupplier isOnlyChain, Counter reads)
        implements Interceptor {
    static boolean concerns(Operation operation) {
        return operation.kind() == Kind.READ ? operation.scope() != Scope.LIVE : !operation.is(Trait.BOOKKEEPING);
    }

    @Override
    public Reply intercept(Call call, Chain chain) throws TException {
        if (call.operation().kind() == Kind.READ) {
            return countedRead(call, chain);
        }
        try {
            return call.writes() ? writes.proceed(call, chain, Duration.ZERO) : chain.proceed(call);
        } finally {
            // A commit need not name what its transaction wrote.
            if (call.operation().action() == Action.COMMIT_TXN) {
                writes.invalidateAll();
            }
        }
    }

    private Reply countedRead(Call call, Chain chain) throws TException {
        Source source = Source.BYPASS;
        try {
            Answer answer = read(call, chain);
            source = answer.source();
            return answer.reply();
        } finally {
            reads.increment(call.metastore().orElseThrow().name(), source.name().toLowerCase(Locale.ROOT));
        }
    }

    private Answer read(Call call, Chain chain) throws TException {
        OptionalLong version = mayBeCached(call) ? writes.version(call) : OptionalLong.empty();
        if (version.isEmpty() || (call.operation().scope().looksIntoTables() && !tablesMayBeCached(call, chain))) {
            return new Answer(fetch(call, chain).reply(), Source.BYPASS);
        }
        return answers.get(call, version.getAsLong(), () -> fetch(call, chain));
    }

    private boolean mayBeCached(Call read) {
        return StaleReads.areAllowedFor(read) && isOnlyChain.getAsBoolean();
    }

    private Fetched fetch(Call read, Chain chain) throws TException {
        Reply reply = chain.proceed(read);
        return new Fetched(reply, !getsTable(read) || uncached.judge(read, reply));
    }

    private boolean tablesMayBeCached(Call read, Chain chain) throws TException {
        for (Target target : read.targets()) {
            // A table's own reply shows its kind, and is judged before it is kept.
            if (target.table() == null
                    || uncached.contains(target)
                    || !(getsTable(read) || isCached(target, read, chain))) {
                return false;
            }
        }
        return !read.targets().isEmpty();
    }

    /** The parts of a table are cached only while the table itself is. So this mostly asks the metastore nothing. */
    private boolean isCached(Target table, Call read, Chain chain) throws TException {
        try {
            return read(read.withArguments(new get_table_req_args(read.tableRequest(table))), chain)
                            .source()
                    != Source.BYPASS;
        } catch (MetastoreUnavailableException theReadWouldOnlyWaitAsLongAgain) {
            throw theReadWouldOnlyWaitAsLongAgain;
        } catch (TException missingOrForbidden) {
            return false;
        }
    }

    private static boolean getsTable(Call call) {
        return call.operation().action() == Action.GET_TABLE;
    }
}
