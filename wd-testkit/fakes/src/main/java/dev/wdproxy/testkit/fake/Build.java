package dev.wdproxy.testkit.fake;

import com.facebook.fb303.FacebookService;
import dev.wdproxy.spi.operation.HiveVersion;
import dev.wdproxy.testkit.fake.hive.Personality;
import java.util.Set;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/**
 * How a fake differs from the Apache release of its version.
 *
 * @param reported its answer to {@code getVersion}; null for the release's own
 */
record Build(
        HiveVersion version,
        @Nullable EarlyRelease early,
        Set<String> lacking,
        @Nullable String reported) {
    boolean has(String method) {
        return Personality.has(version, method) && !lacking.contains(method);
    }

    @Nullable
    Object invoke(RemoteMethod method, Iface handler, TBase<?, ?> arguments) throws TException {
        if (reported != null && arguments instanceof FacebookService.getVersion_args) {
            return reported;
        }
        if (early == null) {
            return method.invoke(handler, arguments);
        }
        // The record keeps the call as it came.
        TBase<?, ?> understood = arguments.deepCopy();
        early.skipLaterParts(understood);
        return method.invoke(handler, understood);
    }
}
