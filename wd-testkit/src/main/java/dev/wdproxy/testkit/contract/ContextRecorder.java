package dev.wdproxy.testkit.contract;

import static java.util.Objects.requireNonNull;

import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.spi.connect.Dialer;
import dev.wdproxy.spi.service.Service;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Wraps a plugin's context, to record what the plugin does that no call or reply shows. */
final class ContextRecorder {
    /** The methods of the context with which a plugin does work that is not intercepting calls. */
    private static final Set<String> SERVING = Set.of("service", "httpPort", "serve", "addAuthenticator", "publish");

    private final List<String> closeFailures = new CopyOnWriteArrayList<>();
    /** Never read. It keeps the plugin's objects alive, so that no garbage collection ends a leaked thread by chance. */
    @SuppressWarnings("ModifiedButNotUsed")
    private final List<Object[]> registered = new CopyOnWriteArrayList<>();

    private volatile boolean intercepts;
    private volatile boolean serves;
    private volatile boolean dialled;

    /** True if the plugin has registered an interceptor. */
    boolean intercepts() {
        return intercepts;
    }

    /** True if it has registered a service, an HTTP handler or an authenticator, or published an object. */
    boolean serves() {
        return serves;
    }

    /** True if the plugin's own dialer has been asked for a connection. */
    boolean dialled() {
        return dialled;
    }

    List<String> closeFailures() {
        return List.copyOf(closeFailures);
    }

    Plugin wrap(Plugin plugin) {
        return withContext(plugin, (context, method, arguments) -> {
            int last = arguments.length - 1;
            if (method.getReturnType() == void.class || isService(method)) {
                registered.add(arguments);
            }
            if (isService(method)) {
                arguments[1] = keepingInstances((Function<?, ?>) arguments[1]);
            }
            if (last >= 0 && arguments[0] instanceof Stage) {
                intercepts = true;
            } else if (SERVING.contains(method.getName())) {
                serves = true;
            } else if (last >= 0 && arguments[last] instanceof Dialer dialer) {
                arguments[last] = wrap(dialer);
            } else if (isCloseHook(method)) {
                arguments[0] = noting((AutoCloseable) arguments[0]);
            }
            return method.invoke(context, arguments);
        });
    }

    /** A plugin that still reads its keys, but whose registrations are discarded, except for its close hooks. */
    static Plugin muted(Plugin plugin) {
        return withContext(plugin, (context, method, arguments) -> {
            if (isService(method)) {
                Supplier<Optional<Service>> neverRunning = Optional::empty;
                return neverRunning;
            }
            boolean registers = method.getReturnType() == void.class && !isCloseHook(method);
            return registers ? null : method.invoke(context, arguments);
        });
    }

    private static Plugin withContext(Plugin plugin, Handler handler) {
        return new InlinePlugin(plugin.name(), plugin.runsBefore(), plugin.runsAfter(), context -> {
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

    private static boolean isService(Method method) {
        return method.getName().equals("service");
    }

    private static boolean isCloseHook(Method method) {
        return List.of(method.getParameterTypes()).equals(List.of(AutoCloseable.class));
    }

    private <C> Function<C, Object> keepingInstances(Function<C, ?> factory) {
        return context -> {
            Object service = factory.apply(context);
            registered.add(new Object[] {service});
            return service;
        };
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

    private Dialer wrap(Dialer dialer) {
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
