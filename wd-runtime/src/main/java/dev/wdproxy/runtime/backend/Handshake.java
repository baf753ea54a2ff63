package dev.wdproxy.runtime.backend;

import com.facebook.fb303.FacebookService;
import dev.wdproxy.runtime.config.HiveProperties;
import dev.wdproxy.runtime.message.Structs;
import dev.wdproxy.runtime.wire.Bytes;
import dev.wdproxy.runtime.wire.Scratch;
import dev.wdproxy.spi.operation.HiveVersion;
import dev.wdproxy.spi.operation.Shape;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;

/** The calls that wd makes on a connection for its own sake, all within one deadline. */
record Handshake(BackendConnection connection, long deadline, Scratch scratch) {
    /** Gives a new connection its identity. The first answer also shows that the server is not frozen. */
    void begin(List<String> groups) throws TException {
        Optional<String> user = connection.identity.user();
        if (user.isPresent()) {
            run("set_ugi", new ThriftHiveMetastore.set_ugi_args(user.get(), groups));
        }
        ping();
        for (Map.Entry<String, String> setting : connection.identity.metaConf().entrySet()) {
            String key = setting.getKey();
            if (version() == HiveVersion.V2_3) {
                key = "hive.metastore." + HiveProperties.bareName(key).orElseThrow();
            }
            run("setMetaConf", new ThriftHiveMetastore.setMetaConf_args(key, setting.getValue()));
        }
    }

    void ping() throws TException {
        try {
            Bytes result = connection.exchange("getVersion", new FacebookService.getVersion_args(), deadline, scratch);
            Object version = Structs.get(Structs.decode(result, Shape.named("getVersion_result")), 0);
            connection.reportedVersion = String.valueOf(version);
        } catch (TApplicationException e) {
            requireUnknownMethod(e);
        }
    }

    /** Learnt for each connection, so it is right behind a load balancer and after an upgrade. */
    HiveVersion version() throws TException {
        HiveVersion version = connection.version;
        if (version == null) {
            version = detectVersion(connection.reportedVersion);
            connection.version = version;
        }
        return version;
    }

    private HiveVersion detectVersion(String reported) throws TException {
        if (reported.startsWith("4.0.")) {
            return reported.startsWith("4.0.0") ? HiveVersion.V4_0_0 : HiveVersion.V4_0_1;
        }
        if (reported.matches("([4-9]|\\d\\d+)\\..*")) {
            return reported.startsWith("4.1.") ? HiveVersion.V4_1 : HiveVersion.V4_2;
        }
        // Hive 2.3 and 3.1 both say "3.0".
        try {
            connection.exchange(
                    "get_metastore_db_uuid", new ThriftHiveMetastore.get_metastore_db_uuid_args(), deadline, scratch);
            return HiveVersion.V3_1;
        } catch (TApplicationException e) {
            requireUnknownMethod(e);
            return HiveVersion.V2_3;
        }
    }

    /** All of Hive 2.3 reports one version, but a server knows the defaults of its settings, and 2.3.10 added this one. */
    boolean isAtLeast2310() throws TException {
        TBase<?, ?> question =
                new ThriftHiveMetastore.get_config_value_args("hive.metastore.client.connection.timeout", "");
        Bytes result = connection.exchange("get_config_value", question, deadline, scratch);
        return Structs.get(Structs.decode(result, Shape.named("get_config_value_result")), 0) instanceof String value
                && !value.isEmpty();
    }

    private void run(String method, TBase<?, ?> arguments) throws TException {
        Bytes result = connection.exchange(method, arguments, deadline, scratch);
        if (Structs.get(Structs.decode(result, Shape.named(method + "_result")), 1) instanceof MetaException refusal) {
            throw refusal;
        }
    }

    private static void requireUnknownMethod(TApplicationException failure) throws BackendConnection.Broken {
        if (failure.getType() != TApplicationException.UNKNOWN_METHOD) {
            throw new BackendConnection.Broken(String.valueOf(failure.getMessage()), false, failure);
        }
    }
}
