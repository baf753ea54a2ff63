package dev.wdproxy.runtime.message;

import dev.wdproxy.spi.RawStruct;
import dev.wdproxy.spi.operation.Action;
import dev.wdproxy.spi.operation.ClientGeneration;
import dev.wdproxy.spi.operation.ExpressionFormat;
import dev.wdproxy.spi.operation.Operation;
import java.util.EnumSet;
import java.util.Set;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TType;

/** Detects a client's Hive generation from one call. */
final class ClientGenerationDetector {
    /** From Hive 3 on, clients name a catalog in every method of these actions. In some other calls they do not. */
    private static final Set<Action> ALWAYS_WITH_CATALOG = EnumSet.of(
            Action.DROP_DATABASE, Action.DROP_TABLE, Action.DROP_PARTITIONS, Action.GET_NUM_PARTITIONS_BY_FILTER);

    private ClientGenerationDetector() {}

    /**
     * Returns the generation that a call reveals, or {@code UNKNOWN}.
     *
     * @param sent the method that the client called, before {@link LegacyMethodAdapter} replaced it
     */
    static ClientGeneration in(ByteCall call, Operation sent) throws TException {
        ClientGeneration byMethod = ClientGeneration.shownBy(sent);
        if (byMethod != ClientGeneration.UNKNOWN) {
            return byMethod;
        }
        Set<ExpressionFormat> formats = call.expressionFormats();
        if (formats.contains(ExpressionFormat.BEFORE_HIVE_4)) {
            return ClientGeneration.BEFORE_HIVE_4;
        }
        if (formats.contains(ExpressionFormat.HIVE_4) || formats.contains(ExpressionFormat.HIVE_4_PLAIN)) {
            return ClientGeneration.HIVE_4;
        }
        if (sent.action() == Action.GET_TABLE) {
            return inTableRequest(call);
        }
        return ALWAYS_WITH_CATALOG.contains(sent.action()) && !call.namesCatalog()
                ? ClientGeneration.BEFORE_HIVE_4
                : ClientGeneration.UNKNOWN;
    }

    /** Hive 4's classes set {@code engine} by default, even in a program that does not use Hive's client. */
    private static ClientGeneration inTableRequest(ByteCall call) throws TException {
        RawStruct request = call.raw().struct(1).orElse(null);
        if (request == null) {
            return ClientGeneration.UNKNOWN;
        }
        if (!request.has(GetTableRequest._Fields.ENGINE.getThriftFieldId(), TType.STRING)) {
            return ClientGeneration.BEFORE_HIVE_4;
        }
        return call.namesCatalog() ? ClientGeneration.HIVE_4 : ClientGeneration.UNKNOWN;
    }
}
