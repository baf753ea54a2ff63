package dev.wdproxy.testkit.fake;

import static java.util.Objects.requireNonNull;

import dev.wdproxy.spi.operation.HiveVersion;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;
import org.apache.thrift.TFieldIdEnum;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TType;
import org.jspecify.annotations.Nullable;

/** A method of {@code Iface} or fb303, driven through its generated {@code _args} and {@code _result} structs. */
final class GeneratedMethod implements RemoteMethod {
    private static final Map<String, Method> DECLARED =
            Arrays.stream(Iface.class.getMethods()).collect(Collectors.toMap(Method::getName, method -> method));
    private static final Map<String, RemoteMethod> LOADED = new ConcurrentHashMap<>();
    private static final int SUCCESS = 0;

    private final Method method;
    private final TBase<?, TFieldIdEnum> emptyArguments;
    private final @Nullable TBase<?, TFieldIdEnum> emptyResult;
    private final TFieldIdEnum[] parameters;

    private GeneratedMethod(Method method) {
        this.method = method;
        String prefix = method.getDeclaringClass().getEnclosingClass().getName() + "$" + method.getName();
        emptyArguments = requireNonNull(instantiate(prefix + "_args"));
        emptyResult = instantiate(prefix + "_result");
        parameters = fields(emptyArguments);
    }

    static Optional<RemoteMethod> find(String name) {
        return Optional.ofNullable(DECLARED.get(name))
                .map(method -> LOADED.computeIfAbsent(name, key -> new GeneratedMethod(method)));
    }

    @Override
    public String name() {
        return method.getName();
    }

    @Override
    public boolean isOneWay() {
        return emptyResult == null;
    }

    @Override
    public TBase<?, ?> readArguments(TProtocol in, HiveVersion version) throws TException {
        TBase<?, ?> arguments = emptyArguments.deepCopy();
        OlderShapes.read(arguments, in, version);
        return arguments;
    }

    @Override
    public @Nullable Object invoke(Iface handler, TBase<?, ?> arguments) throws TException {
        // The field constants are declared in the order of the parameters.
        Object[] values = Arrays.stream(parameters)
                .map(field -> struct(arguments).getFieldValue(field))
                .toArray();
        try {
            return method.invoke(handler, values);
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof TException cause) {
                throw cause;
            }
            throw new IllegalStateException(e.getCause());
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public Body success(@Nullable Object value, HiveVersion version) {
        if (emptyResult == null) {
            return out -> {};
        }
        TBase<?, TFieldIdEnum> result = struct(emptyResult.deepCopy());
        if (value != null) {
            if (!MethodType.methodType(method.getReturnType())
                    .wrap()
                    .returnType()
                    .isInstance(value)) {
                throw new IllegalArgumentException(
                        name() + " returns " + method.getReturnType().getSimpleName() + ", not "
                                + value.getClass().getSimpleName());
            }
            result.setFieldValue(result.fieldForId(SUCCESS), value);
        }
        return OlderShapes.success(value, version).orElse(result::write);
    }

    @Override
    public Optional<Body> failure(TException exception, HiveVersion version) {
        // The throws clause lists the exceptions in the order of their fields, and then TException.
        int index = List.of(method.getExceptionTypes()).indexOf(exception.getClass());
        if (emptyResult == null || index < 0 || !(exception instanceof TBase<?, ?> declared)) {
            return Optional.empty();
        }
        int slot = fields(emptyResult)[method.getReturnType() == void.class ? index : index + 1].getThriftFieldId();
        Body value = declared::write;
        return OlderShapes.slot(name(), exception, slot, version).map(id -> value.asField(id, TType.STRUCT));
    }

    private static TFieldIdEnum[] fields(TBase<?, ?> struct) {
        return (TFieldIdEnum[]) Arrays.stream(struct.getClass().getDeclaredClasses())
                .filter(Class::isEnum)
                .findFirst()
                .orElseThrow()
                .getEnumConstants();
    }

    @SuppressWarnings("unchecked") // Each struct is only given its own field constants.
    private static TBase<?, TFieldIdEnum> struct(Object struct) {
        return (TBase<?, TFieldIdEnum>) struct;
    }

    private static @Nullable TBase<?, TFieldIdEnum> instantiate(String className) {
        try {
            return struct(Class.forName(className).getConstructor().newInstance());
        } catch (ClassNotFoundException oneWayMethodsHaveNoResult) {
            return null;
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
