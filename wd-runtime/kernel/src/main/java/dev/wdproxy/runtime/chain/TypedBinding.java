package dev.wdproxy.runtime.chain;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import dev.wdproxy.runtime.config.ConfigurationException;
import dev.wdproxy.runtime.message.LegacyMethodAdapter;
import dev.wdproxy.runtime.message.Structs;
import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.Chain;
import dev.wdproxy.spi.Interceptor;
import dev.wdproxy.spi.Mapper;
import dev.wdproxy.spi.Message;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.TypedInterceptor;
import dev.wdproxy.spi.operation.Action;
import dev.wdproxy.spi.operation.Operation;
import dev.wdproxy.spi.operation.Operations;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/** Runs a {@link TypedInterceptor} as an ordinary one. */
public final class TypedBinding implements Interceptor {
    private final Class<?> type;
    private final Object shared;
    private final Map<Operation, Method> overridden = new LinkedHashMap<>();

    /** Checks the class, and throws a {@link ConfigurationException} if it cannot work or could be bypassed. */
    public TypedBinding(String plugin, Class<? extends TypedInterceptor<?>> type, Object shared) {
        this.type = type;
        this.shared = shared;
        for (Method method : type.getMethods()) {
            if (!Modifier.isAbstract(method.getModifiers()) && isOfIface(method)) {
                method.setAccessible(true);
                overridden.put(Operations.named(method.getName()), method);
            }
        }
        List<String> faults = faults().map(fault -> "plugin '" + plugin + "': " + type.getSimpleName() + " " + fault)
                .toList();
        if (!faults.isEmpty()) {
            throw new ConfigurationException(faults);
        }
    }

    private static boolean isOfIface(Method method) {
        return Arrays.stream(Iface.class.getMethods())
                .anyMatch(declared -> declared.getName().equals(method.getName())
                        && Arrays.equals(declared.getParameterTypes(), method.getParameterTypes()));
    }

    private Stream<String> faults() {
        if (Arrays.stream(type.getDeclaredConstructors())
                .noneMatch(made -> made.getParameterCount() == 0 && !Modifier.isPrivate(made.getModifiers()))) {
            return Stream.of(
                    "needs a constructor without parameters that is not private; if it is nested, make it static");
        }
        if (overridden.isEmpty()) {
            return Stream.of("overrides no method of the metastore");
        }
        TypedInterceptor.Partial partial = type.getAnnotation(TypedInterceptor.Partial.class);
        List<Action> excused = partial == null ? List.of() : List.of(partial.value());
        return overridden.keySet().stream()
                .map(Operation::action)
                .distinct()
                .sorted()
                .filter(action -> !excused.contains(action))
                .flatMap(action -> {
                    // A legacy method reaches the chain only in its newer form.
                    List<Operation> missed = Operations.variants(action).stream()
                            .filter(variant -> !overridden.containsKey(variant)
                                    && LegacyMethodAdapter.requestFormOf(variant) == null)
                            .toList();
                    return missed.isEmpty()
                            ? Stream.empty()
                            : Stream.of("overrides some variants of " + action + " but not " + missed
                                    + "; override them too, or mark it @Partial(Action." + action + ")");
                });
    }

    public boolean overrides(Operation operation) {
        return overridden.containsKey(operation);
    }

    @Override
    public Reply intercept(Call call, Chain chain) throws TException {
        Method method = requireNonNull(overridden.get(call.operation()));
        TBase<?, ?> arguments = call.arguments();
        @Nullable
        Object[] parameters = call.operation().arguments().fields().stream()
                .map(field -> Structs.getOrDefault(arguments, field.id()))
                .toArray();
        Rest rest = new Rest(call, chain);
        try {
            Object instance = TypedClasses.instantiate(type, IfaceAdapter.of(rest), call, chain, shared);
            return rest.replyWith(method.invoke(instance, parameters));
        } catch (InvocationTargetException e) {
            Throwables.throwIfInstanceOf(e.getTargetException(), TException.class);
            Throwables.throwIfUnchecked(e.getTargetException());
            throw new IllegalStateException(e.getTargetException());
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(type.getName() + " cannot be called", e);
        }
    }

    /** Implements {@code next()}. It replaces structs through {@code map}, which keeps their unknown fields. */
    private static final class Rest implements IfaceAdapter.Handler {
        private final Call call;
        private final Chain chain;
        private @Nullable Reply lastReply;
        private @Nullable Object lastValue;

        Rest(Call call, Chain chain) {
            this.call = call;
            this.chain = chain;
        }

        @Override
        public @Nullable Object handle(Operation operation, TBase<?, ?> arguments) throws TException {
            if (operation != call.operation()) {
                return chain.proceed(call.withArguments(arguments)).value();
            }
            lastReply = chain.proceed(replaceRoot(call, arguments));
            lastValue = lastReply.value();
            return lastValue;
        }

        Reply replyWith(@Nullable Object value) throws TException {
            if (lastReply == null || value != lastValue) {
                return call.reply(value);
            }
            TBase<?, ?> result = Structs.create(call.operation().result());
            Structs.set(result, 0, value);
            return replaceRoot(lastReply, result);
        }

        @SuppressWarnings({"unchecked", "rawtypes"}) // The class is known only at run time.
        private static <M extends Message<M>> M replaceRoot(M message, TBase struct) throws TException {
            Mapper replacement = original -> struct;
            return (M) ((Message) message).map(struct.getClass(), replacement);
        }
    }
}
