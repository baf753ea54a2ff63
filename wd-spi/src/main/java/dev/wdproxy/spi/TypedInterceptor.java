package dev.wdproxy.spi;

import dev.wdproxy.spi.operation.Action;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;

/**
 * An interceptor written against Hive's own interface. Plugins extend it with an abstract class that has a constructor
 * without parameters, and override just the methods that they care about. Only those operations are decoded.
 *
 * <pre>{@code
 * abstract class KeepData extends TypedInterceptor<Config> {
 *     public void drop_database(String name, boolean deleteData, boolean cascade) throws TException {
 *         next().drop_database(name, false, cascade);
 *     }
 *     ...
 * }
 * }</pre>
 *
 * <p>The runtime makes an instance for each call, and uses it on that call's thread. A throw does what it does in an
 * {@link Interceptor}. An argument that the client left out is null, and a null result is an empty one. Arguments and
 * results may be changed and passed on; the fields in them that Hive 4.1's classes do not know are kept.
 *
 * <p>Overriding some variants of an {@link Action} but not all stops the start, unless the class is marked
 * {@link Partial}: a client could otherwise get past it by using another.
 *
 * @param <S> what all instances share, such as the plugin's configuration; many threads use it at once
 */
public abstract class TypedInterceptor<S> implements ThriftHiveMetastore.Iface {
    /** The rest of the chain, for this call or for side calls. The methods that are not overridden go there too. */
    protected abstract ThriftHiveMetastore.Iface next();

    /** The call that is being intercepted, as it arrived. */
    protected abstract Call call();

    /** The rest of the chain, for what {@link #next} cannot say. */
    protected abstract Chain chain();

    /** What was registered with this class. */
    protected abstract S shared();

    /** Declares that a typed interceptor means to override only some variants of these actions. */
    @Documented
    @Retention(RetentionPolicy.RUNTIME)
    @java.lang.annotation.Target(ElementType.TYPE)
    public @interface Partial {
        Action[] value();
    }
}
