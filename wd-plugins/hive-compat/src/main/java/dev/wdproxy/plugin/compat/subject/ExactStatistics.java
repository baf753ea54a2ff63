package dev.wdproxy.plugin.compat.subject;

import dev.wdproxy.plugin.compat.translation.Fields;
import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.Chain;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.spi.connect.Abilities;
import dev.wdproxy.spi.connect.Feature;
import dev.wdproxy.spi.operation.Kind;
import dev.wdproxy.spi.operation.Operation;
import dev.wdproxy.spi.operation.Shape;
import dev.wdproxy.support.table.TableParameters;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TException;

/**
 * Hive 4 answers queries from statistics that are marked as exact, and counts on its server to take the mark off for a
 * snapshot that they do not hold for. Where no server has seen the snapshot, this takes it off. It stands ahead of all
 * translations, since any of them may lose the snapshot.
 */
public final class ExactStatistics {
    private static final String SNAPSHOT = "validWriteIdList";

    private ExactStatistics() {}

    public static void register(PluginContext context) {
        context.intercept(Stage.CONNECT, ExactStatistics::readsWithSnapshot, ExactStatistics::intercept);
    }

    private static boolean readsWithSnapshot(Operation operation) {
        if (operation.kind() != Kind.READ || operation.arguments().fields().size() != 1) {
            return false;
        }
        Shape request = operation.arguments().fields().get(0).type().innerStruct();
        return request != null
                && request.fields().stream().anyMatch(field -> field.name().equals(SNAPSHOT))
                && (operation.result().contains(Table.class)
                        || operation.result().contains(Partition.class));
    }

    private static Reply intercept(Call call, Chain chain) throws TException {
        Reply reply = chain.proceed(call);
        if (!Fields.request(call).uses(SNAPSHOT) || seesSnapshot(chain.abilities(call), call)) {
            return reply;
        }
        return reply.edit(Table.class, table -> {
                    if (TableParameters.isTransactional(table)) {
                        table.getParameters().remove(Snapshots.EXACT);
                    }
                })
                .edit(Partition.class, partition -> {
                    if (partition.isSetParameters()) {
                        partition.getParameters().remove(Snapshots.EXACT);
                    }
                });
    }

    private static boolean seesSnapshot(Abilities server, Call call) {
        return server.has(Feature.SNAPSHOT_STATISTICS)
                && server.mayHave(call.operation())
                && call.expressionFormats().stream().allMatch(server::reads);
    }
}
