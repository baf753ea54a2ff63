package dev.wdproxy.plugin.compat.expression;

import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.Chain;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.spi.connect.Abilities;
import dev.wdproxy.spi.operation.ExpressionFormat;
import dev.wdproxy.spi.operation.Operation;
import dev.wdproxy.spi.operation.Shape;
import dev.wdproxy.support.call.VersionRetry;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.hadoop.hive.metastore.api.DropPartitionsExpr;
import org.apache.hadoop.hive.metastore.api.DropPartitionsRequest;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.PartitionsByExprRequest;
import org.apache.hadoop.hive.metastore.api.PartitionsByExprResult;
import org.apache.hadoop.hive.metastore.api.PartitionsSpecByExprResult;
import org.apache.thrift.TException;

/** Passes a partition expression to a metastore that can take it, and answers in the place of one that cannot. */
public final class Expressions {
    private static final int MAX_REQUEST_BYTES = 8 * 1024 * 1024;

    /**
     * Hive 2 and 3 share an encoding, but not their classes for dates, timestamps and some functions. A server says so
     * while it selects the partitions, and so before it drops any.
     */
    private static final Pattern OTHER_CLASSES = Pattern.compile("cannot be cast to|Unable to find class");

    private Expressions() {}

    /** Comes ahead of the other translations, which then see no expression that their metastore cannot read. */
    public static void register(PluginContext context) {
        context.intercept(Stage.CONNECT, Expressions::canCarryOne, Expressions::intercept);
    }

    private static boolean canCarryOne(Operation operation) {
        Shape arguments = operation.arguments();
        return arguments.contains(PartitionsByExprRequest.class) || arguments.contains(DropPartitionsExpr.class);
    }

    private static Reply intercept(Call call, Chain chain) throws TException {
        // When the server has changed, nothing was written: a drop is the last thing sent.
        return VersionRetry.run(call, chain, Expressions::passOrAnswer);
    }

    private static Reply passOrAnswer(Call unbound, Chain chain) throws TException {
        Abilities server = chain.abilities(unbound);
        Call call = unbound.assuming(server);
        boolean hasMethod = server.isMixed()
                ? server.mayHave(call.operation())
                : call.operation().existsIn(server.version());
        if (hasMethod && !isFromMsck(call) && call.expressionFormats().stream().allMatch(server::reads)) {
            try {
                return chain.proceed(call);
            } catch (CallRefusedException e) {
                if (!ExpressionFormat.noneIsRead(e)) {
                    throw e;
                }
            } catch (MetaException e) {
                if (!OTHER_CLASSES.matcher(String.valueOf(e.getMessage())).find()) {
                    throw e;
                }
            }
        }
        if (call.size() > MAX_REQUEST_BYTES) {
            throw new CallRefusedException("wd would have to read its partition expressions in the metastore's place,"
                    + " and they are longer than " + MAX_REQUEST_BYTES + " bytes");
        }
        return answer(call, chain);
    }

    /** Even Hive 4 reads MSCK's text only after a client has had it load a class, which wd lets none do. */
    private static boolean isFromMsck(Call call) throws TException {
        return call.expressionFormats().contains(ExpressionFormat.HIVE_4_PLAIN)
                && call.size() <= MAX_REQUEST_BYTES
                && call.find(DropPartitionsExpr.class).stream()
                        .anyMatch(drop -> MsckFilter.names(drop.bufferForExpr()).isPresent());
    }

    private static Reply answer(Call call, Chain chain) throws TException {
        if (call.operation().arguments().contains(DropPartitionsExpr.class)) {
            return Drops.drop(call, chain, only(call.find(DropPartitionsRequest.class)));
        }
        Reads reads = new Reads(call, chain, only(call.find(PartitionsByExprRequest.class)));
        Shape result = call.operation().result();
        if (result.contains(PartitionsByExprResult.class)) {
            return reads.partitions();
        }
        return result.contains(PartitionsSpecByExprResult.class) ? reads.specs() : reads.names();
    }

    private static <T> T only(List<T> requests) throws CallRefusedException {
        if (requests.isEmpty()) {
            throw new CallRefusedException("it has no request");
        }
        return requests.get(0);
    }
}
