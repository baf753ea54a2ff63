package dev.wdproxy.runtime.backend;

import com.facebook.fb303.FacebookService;
import dev.wdproxy.runtime.message.Structs;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_config_value_args;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TBase;
import org.jspecify.annotations.Nullable;

/**
 * A small call that wd makes itself, to set up a connection or to probe its server.
 *
 * @param wantsValue false if it matters only whether the server has the method
 */
record HandshakeCall(String method, TBase<?, ?> arguments, boolean wantsValue) {
    /** A placeholder for an object that does not exist, and for a setting that has no value. */
    static final String PLACEHOLDER = "wd_probe";

    static final HandshakeCall VERSION = of(new FacebookService.getVersion_args());
    static final HandshakeCall ALIVE_SINCE = of(new FacebookService.aliveSince_args());
    static final HandshakeCall DEFAULT_CATALOG = setting("metastore.catalog.default");

    static HandshakeCall of(TBase<?, ?> arguments) {
        return new HandshakeCall(Structs.operationOf(arguments).name(), arguments, true);
    }

    static HandshakeCall probe(TBase<?, ?> arguments) {
        return new HandshakeCall(Structs.operationOf(arguments).name(), arguments, false);
    }

    static HandshakeCall setting(String key) {
        return of(new get_config_value_args(key, PLACEHOLDER));
    }

    /**
     * The outcome of a handshake call.
     *
     * @param value null if there is none, as when the server threw an exception
     * @param failure the error that the server sent in place of a result
     */
    record Result(@Nullable Object value, @Nullable TApplicationException failure) {}
}
