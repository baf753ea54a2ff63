package dev.wdproxy.testkit.fake.hive;

import dev.wdproxy.spi.operation.HiveVersion;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.metastore.api.Catalog;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TBase;
import org.jspecify.annotations.Nullable;

/**
 * One fake's state, behind {@code Iface}. A single lock makes each call atomic, and no caller shares an object. So any
 * thread may use it.
 */
public final class Metastore {
    interface AllCalls
            extends SessionCalls,
                    DatabaseCalls,
                    TableReadCalls,
                    TableWriteCalls,
                    PartitionReadCalls,
                    PartitionWriteCalls,
                    FunctionCalls,
                    StatisticsCalls,
                    ConstraintCalls,
                    PrivilegeCalls,
                    LockCalls,
                    TransactionCalls,
                    NotificationCalls {}

    private final Store store;

    public Metastore(HiveVersion version) {
        store = new Store(version);
    }

    public HiveVersion version() {
        return store.version;
    }

    /** Sets {@code metastore.catalog.default}, and creates that catalog if need be. */
    public void setDefaultCatalog(String name) {
        if (!store.hasCatalogs()) {
            throw new IllegalStateException("Hive 2 has no catalogs");
        }
        synchronized (store) {
            if (!store.catalogs.containsKey(name)) {
                store.addCatalog(new Catalog(name, Store.WAREHOUSE + "-" + name), "Default database");
            }
            store.defaultCatalog = name;
        }
    }

    /** The handler of one connection. It also implements {@link FlatTableCalls}. */
    public Iface serve(Session session) {
        InvocationHandler handler = (proxy, method, arguments) -> switch (method.getName()) {
            case "store" -> store;
            case "session" -> session;
            case "toString" -> "fake Hive " + store.version;
            case "hashCode" -> System.identityHashCode(proxy);
            case "equals" -> proxy == arguments[0];
            default -> call(proxy, method, arguments == null ? new Object[0] : arguments);
        };
        return (Iface)
                Proxy.newProxyInstance(AllCalls.class.getClassLoader(), new Class<?>[] {AllCalls.class}, handler);
    }

    public static TApplicationException notImplemented(String method) {
        return new TApplicationException(
                TApplicationException.INTERNAL_ERROR,
                "The fake metastore does not implement " + method + ". Script it: fake.on(\"" + method
                        + "\").answer(arguments -> ...)");
    }

    private @Nullable Object call(Object proxy, Method method, Object[] arguments) throws Throwable {
        if (!method.isDefault()) {
            throw notImplemented(method.getName());
        }
        if (Thread.holdsLock(store)) {
            // One variant of a call is delegating to another.
            return InvocationHandler.invokeDefault(proxy, method, arguments);
        }
        Object[] copies = Arrays.stream(arguments).map(Metastore::copy).toArray();
        synchronized (store) {
            return copy(InvocationHandler.invokeDefault(proxy, method, copies));
        }
    }

    private static @Nullable Object copy(@Nullable Object value) {
        if (value instanceof TBase<?, ?> struct) {
            return struct.deepCopy();
        }
        if (value instanceof List<?> list) {
            return list.stream().map(Metastore::copy).collect(Collectors.toCollection(ArrayList::new));
        }
        return value instanceof Map<?, ?> map ? new LinkedHashMap<>(map) : value;
    }
}
