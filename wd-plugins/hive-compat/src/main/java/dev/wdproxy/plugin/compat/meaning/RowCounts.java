package dev.wdproxy.plugin.compat.meaning;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.Target;
import dev.wdproxy.spi.operation.Action;
import dev.wdproxy.spi.operation.ClientGeneration;
import dev.wdproxy.spi.operation.Operation;
import dev.wdproxy.support.table.TableParameters;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.hive.metastore.api.EnvironmentContext;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/**
 * Hive answers {@code count(*)} from statistics that are marked as exact. Hive 4's client leaves the mark on when it
 * loads files, and only Hive itself then corrects the numbers; Spark does not. Hive 4 trusts the mark only on managed
 * tables, which it keeps transactional, but older clients and servers have no such rule.
 */
final class RowCounts {
    static final String EXACT = "COLUMN_STATS_ACCURATE";
    private static final Set<Action> READS =
            Set.of(Action.GET_TABLE, Action.GET_TABLES, Action.GET_PARTITION, Action.GET_PARTITIONS);
    private static final Set<Action> LOADS = Set.of(Action.ALTER_TABLE, Action.ALTER_PARTITIONS, Action.ADD_PARTITIONS);

    /** All that a load changes. */
    private static final List<String> OF_FILES =
            List.of("numFiles", "totalSize", "numFilesErasureCoded", "transient_lastDdlTime");

    private static final int SCAN_BYTES = 8192;

    /** A result's field header and its end. */
    private static final int RESULT_OVERHEAD = 4;

    private RowCounts() {}

    static boolean readBy(Operation operation) {
        return READS.contains(operation.action());
    }

    static boolean loadedBy(Operation operation) {
        return LOADS.contains(operation.action());
    }

    /** An older client is shown no mark that Hive 4 does not keep up. */
    static Reply show(Sides sides) throws TException {
        Reply reply = sides.pass();
        if (sides.client() != ClientGeneration.BEFORE_HIVE_4 || !sides.translatesTables() || !mentionsMark(reply)) {
            return reply;
        }
        return reply.edit(Table.class, table -> {
                    if (table.isSetParameters() && !TableParameters.isTransactional(table)) {
                        table.getParameters().remove(EXACT);
                    }
                })
                .edit(Partition.class, partition -> {
                    if (partition.isSetParameters()) {
                        partition.getParameters().remove(EXACT);
                    }
                });
    }

    /** Spares decoding a long list of partitions that has none. */
    private static boolean mentionsMark(Reply reply) throws TException {
        byte type = requireNonNull(reply.operation().result().field(0)).type().wire();
        return reply.raw()
                .read(0, type, in -> {
                    byte[] chunk = new byte[(int) Math.min(SCAN_BYTES, reply.size())];
                    String tail = "";
                    for (long left = reply.size() - RESULT_OVERHEAD; left > 0; left -= chunk.length) {
                        int length = in.getTransport().readAll(chunk, 0, (int) Math.min(left, chunk.length));
                        String text = tail + new String(chunk, 0, length, ISO_8859_1);
                        if (text.contains(EXACT)) {
                            return true;
                        }
                        tail = text.substring(Math.max(0, text.length() - EXACT.length()));
                    }
                    return false;
                })
                .orElse(false);
    }

    /** On an older server, a load by Hive 4's client takes the mark off. */
    static Reply load(Sides sides) throws TException {
        Target subject = sides.subject().orElse(null);
        if (sides.client() != ClientGeneration.HIVE_4 || sides.translatesTables() || subject == null) {
            return sides.pass();
        }
        Call call = sides.call();
        boolean adds = call.operation().action() == Action.ADD_PARTITIONS;
        if (!adds && call.find(EnvironmentContext.class).stream().noneMatch(RowCounts::keepsStatistics)) {
            return sides.pass();
        }
        return sides.chain()
                .proceed(call.edit(Table.class, table -> {
                            if (isMarked(table.getParameters())) {
                                sides.table(subject)
                                        .ifPresent(old -> unmarkIfLoaded(table.getParameters(), old.getParameters()));
                            }
                        })
                        .edit(Partition.class, partition -> {
                            Map<String, String> sent = partition.getParameters();
                            if (isMarked(sent) && !adds) {
                                unmarkIfLoaded(sent, storedParameters(sides, subject, partition));
                            } else if (isMarked(sent)
                                    && "0".equals(sent.get("numRows"))
                                    && !"0".equals(sent.get("numFiles"))) {
                                sent.remove(EXACT);
                            }
                        }));
    }

    private static boolean keepsStatistics(EnvironmentContext context) {
        return context.isSetProperties()
                && Boolean.parseBoolean(context.getProperties().get("DO_NOT_UPDATE_STATS"));
    }

    private static boolean isMarked(@Nullable Map<String, String> parameters) {
        return parameters != null && parameters.containsKey(EXACT);
    }

    private static @Nullable Map<String, String> storedParameters(Sides sides, Target table, Partition partition)
            throws TException {
        try {
            return sides.sideCalls()
                    .get_partition(sides.call().markedDatabase(table), partition.getTableName(), partition.getValues())
                    .getParameters();
        } catch (NoSuchObjectException e) {
            return null;
        }
    }

    /** New statistics, or any other edit, change more than a load does. */
    private static void unmarkIfLoaded(Map<String, String> sent, @Nullable Map<String, String> stored) {
        if (stored != null && withoutFiles(sent).equals(withoutFiles(stored))) {
            sent.remove(EXACT);
        }
    }

    private static Map<String, String> withoutFiles(Map<String, String> parameters) {
        Map<String, String> rest = new HashMap<>(parameters);
        OF_FILES.forEach(rest::remove);
        return rest;
    }
}
