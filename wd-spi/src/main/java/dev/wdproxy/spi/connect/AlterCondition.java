package dev.wdproxy.spi.connect;

import dev.wdproxy.spi.Advanced;
import dev.wdproxy.spi.Advanced.Audience;
import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.RawStruct;
import dev.wdproxy.spi.operation.Action;
import dev.wdproxy.spi.operation.HiveVersion;
import java.util.Optional;
import org.apache.hadoop.hive.metastore.api.AlterTableRequest;
import org.apache.hadoop.hive.metastore.api.EnvironmentContext;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TType;

/**
 * A compare-and-set condition on an alter: the table parameter {@code key} must have the value {@code expected}.
 * Iceberg commits this way when its locks are turned off, so a server that ignored the condition would lose commits. It
 * is immutable.
 */
public record AlterCondition(String key, String expected) {
    /** The property of the environment context that holds the key. */
    public static final String KEY = "expected_parameter_key";

    /** The property of the environment context that holds the expected value. */
    public static final String VALUE = "expected_parameter_value";

    /**
     * The condition in a call's request or environment context. As in Hive, a key without a value, or a value without a
     * key, is no condition.
     */
    public static Optional<AlterCondition> of(Call call) throws TException {
        if (call.operation().action() != Action.ALTER_TABLE) {
            return Optional.empty();
        }
        if (call.operation().arguments().contains(AlterTableRequest.class)) {
            Optional<String> key = text(call, AlterTableRequest._Fields.EXPECTED_PARAMETER_KEY);
            Optional<String> expected = text(call, AlterTableRequest._Fields.EXPECTED_PARAMETER_VALUE);
            if (key.isPresent() && expected.isPresent()) {
                return Optional.of(new AlterCondition(key.get(), expected.get()));
            }
        }
        return call.find(EnvironmentContext.class).stream()
                .map(EnvironmentContext::getProperties)
                .filter(properties ->
                        properties != null && properties.containsKey(KEY) && properties.containsKey(VALUE))
                .map(properties -> new AlterCondition(properties.get(KEY), properties.get(VALUE)))
                .findFirst();
    }

    private static Optional<String> text(Call call, AlterTableRequest._Fields field) throws TException {
        Optional<RawStruct> request = call.raw().struct(1);
        return request.isEmpty()
                ? Optional.empty()
                : request.get().read(field.getThriftFieldId(), TType.STRING, TProtocol::readString);
    }

    /**
     * True if a call was refused with an {@link IgnoredException}. This also checks the cause, which is where an
     * earlier interceptor finds the original exception.
     */
    @Advanced(Audience.TRANSLATOR)
    public static boolean wouldBeIgnored(CallRefusedException refusal) {
        return refusal instanceof IgnoredException || refusal.getCause() instanceof IgnoredException;
    }

    /** The runtime did not send an alter, because the server would have ignored its condition. */
    @Advanced(Audience.TRANSLATOR)
    public static final class IgnoredException extends CallRefusedException {
        public IgnoredException(Metastore metastore, HiveVersion version) {
            super("metastore '" + metastore.name() + "' (Hive " + version
                    + ") would ignore the condition on this alter, and no plugin checks it under a lock");
        }
    }
}
