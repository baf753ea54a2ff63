package dev.wdproxy.plugin.resolver;

import dev.wdproxy.spi.Call;
import java.util.function.LongUnaryOperator;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.CheckLockRequest;
import org.apache.hadoop.hive.metastore.api.HeartbeatRequest;
import org.apache.hadoop.hive.metastore.api.UnlockRequest;
import org.apache.thrift.TException;

/** The lock id in a call that carries nothing else to route by. */
final class LockIdField {
    private LockIdField() {}

    /** 0 if there is none. */
    static long read(Call call) throws TException {
        return Stream.of(
                        call.find(CheckLockRequest.class).stream().map(CheckLockRequest::getLockid),
                        call.find(HeartbeatRequest.class).stream().map(HeartbeatRequest::getLockid),
                        call.find(UnlockRequest.class).stream().map(UnlockRequest::getLockid))
                .flatMap(found -> found)
                .findFirst()
                .orElse(0L);
    }

    static Call change(Call call, LongUnaryOperator change) throws TException {
        long id = change.applyAsLong(read(call));
        return call.edit(CheckLockRequest.class, request -> request.setLockid(id))
                .edit(HeartbeatRequest.class, request -> request.setLockid(id))
                .edit(UnlockRequest.class, request -> request.setLockid(id));
    }
}
