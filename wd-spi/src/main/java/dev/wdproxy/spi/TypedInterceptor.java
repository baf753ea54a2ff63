package dev.wdproxy.spi;

import dev.wdproxy.spi.operation.Action;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;

/**
 * An interceptor that overrides methods of Hive's own interface. Extend it with an abstract class that has a
 * no-argument constructor, and override only the methods that you need. Only those operations are decoded.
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
 * <p>The runtime creates an instance for each call, and uses it on that call's thread. Exceptions are handled as for an
 * {@link Interceptor}. An argument that the client omitted is null, and returning null sends an empty result. You may
 * change arguments and results before you pass them on; fields that Hive 4.1's classes do not know are kept.
 *
 * <p>If you override some methods of an {@link Action} but not all, wd does not start, because a client could bypass
 * the interceptor by calling another one. If that is intended, annotate the class with {@link Partial}.
 *
 * @param <S> the object that all instances share, such as the plugin's configuration. Many threads use it at once
 */
public abstract class TypedInterceptor<S> implements ThriftHiveMetastore.Iface {
    /**
     * The rest of the chain, for passing this call on or making side calls. Methods that you do not override go there
     * too.
     */
    protected abstract ThriftHiveMetastore.Iface next();

    /** The call that is being intercepted, as it arrived. */
    protected abstract Call call();

    /** The rest of the chain as a {@link Chain}, for what {@link #next} does not offer. */
    protected abstract Chain chain();

    /** The shared object that was registered with this class. */
    protected abstract S shared();

    /** Declares that a typed interceptor overrides only some methods of these actions on purpose. */
    @Documented
    @Retention(RetentionPolicy.RUNTIME)
    @java.lang.annotation.Target(ElementType.TYPE)
    public @interface Partial {
        Action[] value();
    }
}
