package dev.wdproxy.testkit.fake;

import static dev.wdproxy.spi.operation.HiveVersion.V2_3;
import static dev.wdproxy.spi.operation.HiveVersion.V3_1;
import static dev.wdproxy.spi.operation.HiveVersion.V4_0_0;

import dev.wdproxy.spi.operation.HiveVersion;
import java.util.Optional;
import org.apache.hadoop.hive.metastore.api.GetOpenTxnsResponse;
import org.apache.hadoop.hive.metastore.api.LockType;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.add_dynamic_partitions_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.fire_listener_event_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_valid_write_ids_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.lock_args;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TField;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TProtocolDecorator;
import org.apache.thrift.protocol.TProtocolException;
import org.apache.thrift.protocol.TSet;
import org.apache.thrift.protocol.TStruct;
import org.apache.thrift.protocol.TType;
import org.jspecify.annotations.Nullable;

/** The places where a method of an older Hive has other bytes than Hive 4.1's classes give it. */
final class OlderShapes {
    private OlderShapes() {}

    static void read(TBase<?, ?> arguments, TProtocol in, HiveVersion version) throws TException {
        if (version == V2_3 && arguments instanceof add_dynamic_partitions_args) {
            // Hive 3 inserted the write id as the request's second field.
            arguments.read(new InsertedField(in, 2, 2, true));
        } else if (version == V2_3 && arguments instanceof fire_listener_event_args) {
            // Hive 3 inserted a flag as the first field of the insert data.
            arguments.read(new InsertedField(in, 4, 1, false));
        } else {
            arguments.read(in);
        }
        if (version == V3_1
                && arguments instanceof get_valid_write_ids_args ids
                && ids.isSetRqst()
                && !ids.getRqst().isSetValidTxnList()) {
            throw new TProtocolException("Required field 'validTxnList' is unset!");
        }
        if (!version.isAtLeast(V4_0_0)
                && arguments instanceof lock_args lock
                && lock.isSetRqst()
                && lock.getRqst().getComponent().stream().anyMatch(part -> part.getType() == LockType.EXCL_WRITE)) {
            // An enum value from the future is read as null.
            throw new TProtocolException("Required field 'type' is unset!");
        }
    }

    /** The result struct, if this version writes the value differently. */
    static Optional<RemoteMethod.Body> success(@Nullable Object value, HiveVersion version) {
        if (version != V2_3 || !(value instanceof GetOpenTxnsResponse open)) {
            return Optional.empty();
        }
        // A set where later versions have a list, and no bits for the aborted ones.
        RemoteMethod.Body response = out -> {
            out.writeStructBegin(new TStruct(""));
            out.writeFieldBegin(new TField("", TType.I64, (short) 1));
            out.writeI64(open.getTxn_high_water_mark());
            out.writeFieldEnd();
            out.writeFieldBegin(new TField("", TType.SET, (short) 2));
            out.writeSetBegin(new TSet(TType.I64, open.getOpen_txnsSize()));
            for (long id : open.getOpen_txns()) {
                out.writeI64(id);
            }
            out.writeSetEnd();
            out.writeFieldEnd();
            if (open.isSetMin_open_txn()) {
                out.writeFieldBegin(new TField("", TType.I64, (short) 3));
                out.writeI64(open.getMin_open_txn());
                out.writeFieldEnd();
            }
            out.writeFieldStop();
            out.writeStructEnd();
        };
        return Optional.of(response.asField(0, TType.STRUCT));
    }

    /** The result field of an exception that Hive 4.1 has in field {@code slot}; empty if this version has none. */
    static Optional<Integer> slot(String method, TException exception, int slot, HiveVersion version) {
        if (version == V2_3 && method.equals("get_partition_names")) {
            return exception instanceof MetaException ? Optional.of(1) : Optional.empty();
        }
        if (!version.isAtLeast(V4_0_0) && method.equals("get_partitions_by_names") && slot == 3) {
            return Optional.empty();
        }
        return Optional.of(slot);
    }

    /** Renumbers the fields of the structs at one depth to make room for a field that the sender doesn't know. */
    private static final class InsertedField extends TProtocolDecorator {
        private final int structDepth;
        private final int id;
        private boolean zeroOwed;
        private boolean inZero;
        private int depth;

        /** With {@code requiredLong}, the inserted field is made up, with the value 0. */
        InsertedField(TProtocol in, int structDepth, int id, boolean requiredLong) {
            super(in);
            this.structDepth = structDepth;
            this.id = id;
            this.zeroOwed = requiredLong;
        }

        @Override
        public TStruct readStructBegin() throws TException {
            depth++;
            return super.readStructBegin();
        }

        @Override
        public void readStructEnd() throws TException {
            depth--;
            super.readStructEnd();
        }

        @Override
        public TField readFieldBegin() throws TException {
            inZero = zeroOwed && depth == structDepth;
            if (inZero) {
                zeroOwed = false;
                return new TField("", TType.I64, (short) id);
            }
            TField field = super.readFieldBegin();
            return depth == structDepth && field.id >= id ? new TField("", field.type, (short) (field.id + 1)) : field;
        }

        @Override
        public long readI64() throws TException {
            return inZero ? 0 : super.readI64();
        }
    }
}
