package dev.wdproxy.testkit.fake;

import dev.wdproxy.spi.operation.HiveVersion;
import dev.wdproxy.testkit.fake.hive.Metastore;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.flushCache_args;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TList;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TType;
import org.jspecify.annotations.Nullable;

/** A method for which Hive 4.1 has no classes, such as the index calls of 2.3. Its arguments are skipped. */
record OpaqueMethod(String name) implements RemoteMethod {
    @Override
    public TBase<?, ?> readArguments(TProtocol in, HiveVersion version) throws TException {
        // A struct without fields skips all that it reads.
        TBase<?, ?> nothing = new flushCache_args();
        nothing.read(in);
        return nothing;
    }

    @Override
    public Object invoke(Iface handler, TBase<?, ?> arguments) throws TException {
        throw Metastore.notImplemented(name);
    }

    /** Without the method's types, a script can return nothing, one struct, or an empty list. */
    @Override
    public Body success(@Nullable Object value, HiveVersion version) {
        if (value == null) {
            return new flushCache_args()::write;
        }
        if (value instanceof TBase<?, ?> struct) {
            Body body = struct::write;
            return body.asField(0, TType.STRUCT);
        }
        if (!value.equals(List.of())) {
            throw new IllegalArgumentException("An answer to " + name + " must be null, a struct or an empty list");
        }
        Body empty = out -> {
            out.writeListBegin(new TList(TType.STRUCT, 0));
            out.writeListEnd();
        };
        return empty.asField(0, TType.LIST);
    }

    @Override
    public Optional<Body> failure(TException exception, HiveVersion version) {
        return Optional.empty();
    }
}
