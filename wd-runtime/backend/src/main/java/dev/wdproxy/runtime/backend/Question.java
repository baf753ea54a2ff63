package dev.wdproxy.runtime.backend;

import com.facebook.fb303.FacebookService;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_config_value_args;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TBase;
import org.jspecify.annotations.Nullable;

/**
 * A small call that wd makes for its own sake.
 *
 * @param wantsValue false if it matters only whether the server has the method
 */
record Question(String method, TBase<?, ?> arguments, boolean wantsValue) {
    /** The name of an object or a value that does not exist. */
    static final String NOTHING = "wd_probe";

    static final Question VERSION = of(new FacebookService.getVersion_args());
    static final Question START = of(new FacebookService.aliveSince_args());
    static final Question DEFAULT_CATALOG = setting("metastore.catalog.default");

    static Question of(TBase<?, ?> arguments) {
        return new Question(methodOf(arguments), arguments, true);
    }

    static Question probe(TBase<?, ?> arguments) {
        return new Question(methodOf(arguments), arguments, false);
    }

    static Question setting(String key) {
        return of(new get_config_value_args(key, NOTHING));
    }

    private static String methodOf(TBase<?, ?> arguments) {
        String struct = arguments.getClass().getSimpleName();
        return struct.substring(0, struct.lastIndexOf('_'));
    }

    /**
     * What came of one.
     *
     * @param value null if there is none, as when the server threw an exception
     * @param failure the server's own, in place of a result
     */
    record Answer(@Nullable Object value, @Nullable TApplicationException failure) {}
}
