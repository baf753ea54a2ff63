package dev.wdproxy.testkit.fake;

import dev.wdproxy.spi.operation.HiveVersion;
import dev.wdproxy.testkit.fake.hive.Personality;
import java.util.Arrays;
import java.util.Optional;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TField;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TStruct;
import org.jspecify.annotations.Nullable;

/** How one method's arguments and outcome travel. */
interface RemoteMethod {
    /** Something to write: a message's struct, or a field's value. */
    @FunctionalInterface
    interface Body {
        void write(TProtocol out) throws TException;

        /** A struct with this as its only field. */
        default Body asField(int id, byte type) {
            return out -> {
                out.writeStructBegin(new TStruct(""));
                out.writeFieldBegin(new TField("", type, (short) id));
                write(out);
                out.writeFieldEnd();
                out.writeFieldStop();
                out.writeStructEnd();
            };
        }
    }

    /** The method of this name in any version of Hive. */
    static Optional<RemoteMethod> find(String name) {
        return GeneratedMethod.find(name)
                .or(() -> FlatTableMethod.find(name))
                .or(() -> Arrays.stream(HiveVersion.values()).anyMatch(version -> Personality.has(version, name))
                        ? Optional.of(new OpaqueMethod(name))
                        : Optional.empty());
    }

    /** As {@link #find}, for a name that a test's author wrote. */
    static RemoteMethod named(String name) {
        return find(name).orElseThrow(() -> new IllegalArgumentException("No metastore has a method '" + name + "'"));
    }

    String name();

    TBase<?, ?> readArguments(TProtocol in, HiveVersion version) throws TException;

    @Nullable
    Object invoke(Iface handler, TBase<?, ?> arguments) throws TException;

    Body success(@Nullable Object value, HiveVersion version);

    /** Empty if the method doesn't declare this exception in this version. */
    Optional<Body> failure(TException exception, HiveVersion version);

    default boolean declares(TException exception) {
        return Arrays.stream(HiveVersion.values())
                .anyMatch(version -> failure(exception, version).isPresent());
    }

    default boolean isOneWay() {
        return false;
    }
}
