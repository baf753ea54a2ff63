package dev.wdproxy.support.call;

import static java.util.Objects.requireNonNull;

import dev.wdproxy.spi.Chain;
import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.Reply;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.concurrent.Callable;

/** Stand-ins for the runtime, which depends on this module. The plugins' tests cover these classes in a real chain. */
final class Stubs {
    static final Metastore METASTORE = of(Metastore.class, Map.of("name", "main"));
    static final Reply REPLY = of(Reply.class, Map.of());

    private Stubs() {}

    /** An object whose methods return these values, by name. */
    static <T> T of(Class<T> type, Map<String, Object> values) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(),
                new Class<?>[] {type},
                (self, method, arguments) -> requireNonNull(values.get(method.getName()), method.getName())));
    }

    static Chain chain(Callable<Reply> proceed) {
        return (Chain) Proxy.newProxyInstance(
                Chain.class.getClassLoader(),
                new Class<?>[] {Chain.class},
                (self, method, arguments) -> proceed.call());
    }
}
