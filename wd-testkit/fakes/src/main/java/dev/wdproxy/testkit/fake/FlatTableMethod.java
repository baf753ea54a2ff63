package dev.wdproxy.testkit.fake;

import static dev.wdproxy.spi.operation.HiveVersion.V3_1;

import dev.wdproxy.spi.operation.HiveVersion;
import dev.wdproxy.testkit.fake.hive.FlatTableCalls;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.GetTablesRequest;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_table_objects_by_name_req_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_table_req_args;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TList;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TType;
import org.jspecify.annotations.Nullable;

/**
 * {@code get_table} and {@code get_table_objects_by_name}, which Hive 4.1's classes lack. Their arguments have the
 * layout of the first two fields of the request structs that replaced them.
 */
record FlatTableMethod(String name, RemoteMethod replacement) implements RemoteMethod {
    private static final String ONE = "get_table";
    private static final String MANY = "get_table_objects_by_name";

    static Optional<RemoteMethod> find(String name) {
        return name.equals(ONE) || name.equals(MANY)
                ? GeneratedMethod.find(name + "_req").map(replacement -> new FlatTableMethod(name, replacement))
                : Optional.empty();
    }

    @Override
    public TBase<?, ?> readArguments(TProtocol in, HiveVersion version) throws TException {
        if (name.equals(ONE)) {
            GetTableRequest request = new GetTableRequest();
            request.read(in);
            return new get_table_req_args(request);
        }
        GetTablesRequest request = new GetTablesRequest();
        request.read(in);
        return new get_table_objects_by_name_req_args(request);
    }

    @Override
    public Object invoke(Iface handler, TBase<?, ?> arguments) throws TException {
        FlatTableCalls flat = (FlatTableCalls) handler;
        if (arguments instanceof get_table_req_args one) {
            return flat.getTable(one.getReq().getDbName(), one.getReq().getTblName());
        }
        GetTablesRequest request = ((get_table_objects_by_name_req_args) arguments).getReq();
        return flat.getTables(request.getDbName(), request.getTblNames());
    }

    @Override
    public Body success(@Nullable Object value, HiveVersion version) {
        if (value == null) {
            return replacement.success(null, version);
        }
        if (name.equals(ONE)) {
            Body table = ((Table) value)::write;
            return table.asField(0, TType.STRUCT);
        }
        List<?> tables = (List<?>) value;
        Body list = out -> {
            out.writeListBegin(new TList(TType.STRUCT, tables.size()));
            for (Object table : tables) {
                ((Table) table).write(out);
            }
            out.writeListEnd();
        };
        return list.asField(0, TType.LIST);
    }

    @Override
    public Optional<Body> failure(TException exception, HiveVersion version) {
        return name.equals(MANY) && version.isAtLeast(V3_1)
                ? Optional.empty()
                : replacement.failure(exception, version);
    }
}
