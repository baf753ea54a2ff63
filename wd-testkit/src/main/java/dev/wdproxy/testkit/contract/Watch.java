package dev.wdproxy.testkit.contract;

import static java.util.Objects.requireNonNull;

import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.spi.connect.Dialer;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** Stands between a plugin and its context, to note what it does that shows in no message. */
final class Watch {
    private final List<String> closeFailures = new CopyOnWriteArrayList<>();
    /** Never read. It keeps the plugin's objects alive, so that no garbage collection ends a leaked thread by chance. */
    @SuppressWarnings("ModifiedButNotUsed")
    private final List<Object[]> registered = new CopyOnWriteArrayList<>();

    private volatile boolean listens;
    private volatile boolean dialled;

    /** Whether it has added a link to the chain. */
    boolean listens() {
        return listens;
    }

    /** Whether a dialer of its own has been asked for a connection. */
    boolean dialled() {
        return dialled;
    }

    List<String> closeFailures() {
        return List.copyOf(closeFailures);
    }

    Plugin over(Plugin plugin) {
        return withContext(plugin, (context, method, arguments) -> {
            int last = arguments.length - 1;
            if (method.getReturnType() == void.class) {
                registered.add(arguments);
            }
            if (last >= 0 && arguments[0] instanceof Stage) {
                listens = true;
            } else if (last >= 0 && arguments[last] instanceof Dialer dialer) {
                arguments[last] = over(dialer);
            } else if (isCloseHook(method)) {
                arguments[0] = noting((AutoCloseable) arguments[0]);
            }
            return method.invoke(context, arguments);
        });
    }

    /** The plugin as the owner of its keys, with all that it registers thrown away but for its close hooks. */
    static Plugin muted(Plugin plugin) {
        return withContext(plugin, (context, method, arguments) -> {
            boolean registers = method.getReturnType() == void.class && !isCloseHook(method);
            return registers ? null : method.invoke(context, arguments);
        });
    }

    private static Plugin withContext(Plugin plugin, Handler handler) {
        return new Placed(plugin.name(), plugin.runsBefore(), plugin.runsAfter(), context -> {
            InvocationHandler forwarding = (self, method, arguments) -> {
                try {
                    return handler.invoke(context, method, arguments == null ? new Object[0] : arguments);
                } catch (InvocationTargetException e) {
                    throw requireNonNull(e.getCause());
                }
            };
            plugin.configure((PluginContext) Proxy.newProxyInstance(
                    PluginContext.class.getClassLoader(), new Class<?>[] {PluginContext.class}, forwarding));
        });
    }

    private static boolean isCloseHook(Method method) {
        return List.of(method.getParameterTypes()).equals(List.of(AutoCloseable.class));
    }

    private AutoCloseable noting(AutoCloseable hook) {
        return () -> {
            try {
                hook.close();
            } catch (Exception e) {
                closeFailures.add("throws from a close hook: " + e);
                throw e;
            }
        };
    }

    private Dialer over(Dialer dialer) {
        return (address, timeout) -> {
            dialled = true;
            return dialer.dial(address, timeout);
        };
    }

    @FunctionalInterface
    private interface Handler {
        @Nullable
        Object invoke(PluginContext context, Method method, Object[] arguments) throws ReflectiveOperationException;
    }
}
