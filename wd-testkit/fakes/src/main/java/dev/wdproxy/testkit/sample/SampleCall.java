package dev.wdproxy.testkit.sample;

import dev.wdproxy.spi.operation.Operation;
import dev.wdproxy.spi.operation.Operations;
import java.lang.reflect.Method;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.thrift.TBase;
import org.apache.thrift.TDeserializer;
import org.apache.thrift.TException;
import org.apache.thrift.TFieldIdEnum;
import org.jspecify.annotations.Nullable;

/** One method of Hive's {@code Iface}, with sample arguments. It is immutable, so any thread may use it. */
public record SampleCall(Method method, Samples samples) {
    /** A call of every method of {@code Iface}, found by reflection, in order of name. */
    public static List<SampleCall> ofEveryMethod(Samples samples) {
        return Stream.of(Iface.class.getMethods())
                .sorted(Comparator.comparing(Method::getName))
                .map(method -> new SampleCall(method, samples))
                .toList();
    }

    /** The method's entry in the table of operations. */
    public Operation operation() {
        return Operations.named(method.getName());
    }

    /** New arguments, as Hive's struct for the method. */
    public TBase<?, ?> arguments() throws TException {
        try {
            TBase<?, ?> struct = (TBase<?, ?>) operation()
                    .arguments()
                    .type()
                    .orElseThrow()
                    .getConstructor()
                    .newInstance();
            new TDeserializer().deserialize(struct, samples.arguments(operation()));
            return struct;
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Makes the call, and returns or throws what the client does. */
    public @Nullable Object on(Iface client) throws TException {
        try {
            return method.invoke(client, parameters(arguments()));
        } catch (ReflectiveOperationException e) {
            if (e.getCause() instanceof TException failure) {
                throw failure;
            }
            throw new IllegalStateException(e);
        }
    }

    private <F extends TFieldIdEnum> Object[] parameters(TBase<?, F> arguments) {
        return operation().arguments().fields().stream()
                .map(field -> arguments.getFieldValue(arguments.fieldForId(field.id())))
                .toArray();
    }
}
