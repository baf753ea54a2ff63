package dev.wdproxy.runtime.chain;

import static net.bytebuddy.matcher.ElementMatchers.isAbstract;
import static net.bytebuddy.matcher.ElementMatchers.named;

import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.Chain;
import java.lang.invoke.MethodHandles;
import java.util.List;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.description.modifier.Visibility;
import net.bytebuddy.dynamic.DynamicType;
import net.bytebuddy.dynamic.loading.ClassLoadingStrategy;
import net.bytebuddy.dynamic.scaffold.TypeValidation;
import net.bytebuddy.dynamic.scaffold.subclass.ConstructorStrategy;
import net.bytebuddy.implementation.FieldAccessor;
import net.bytebuddy.implementation.Implementation;
import net.bytebuddy.implementation.MethodCall;
import net.bytebuddy.implementation.bytecode.assign.Assigner;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;

/** Generates a concrete subclass of each typed interceptor, on its first call and in its plugin's class loader. */
final class TypedClasses {
    /** The accessors of {@code TypedInterceptor}, which become fields and the constructor's parameters. */
    private static final List<String> PARTS = List.of("next", "call", "chain", "shared");

    private static final List<Class<?>> PART_TYPES = List.of(Iface.class, Call.class, Chain.class, Object.class);

    private static final ClassValue<Class<?>> COMPLETED = new ClassValue<>() {
        @Override
        protected Class<?> computeValue(Class<?> type) {
            try {
                return complete(type);
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException(type.getName() + " cannot be completed", e);
            }
        }
    };

    private TypedClasses() {}

    static Object instantiate(Class<?> type, Iface next, Call call, Chain chain, Object shared)
            throws ReflectiveOperationException {
        return COMPLETED.get(type).getConstructors()[0].newInstance(next, call, chain, shared);
    }

    private static Class<?> complete(Class<?> type) throws ReflectiveOperationException {
        DynamicType.Builder<?> builder = new ByteBuddy()
                .with(TypeValidation.DISABLED)
                .subclass(type, ConstructorStrategy.Default.NO_CONSTRUCTORS)
                .modifiers(Visibility.PUBLIC)
                .method(isAbstract())
                .intercept(MethodCall.invokeSelf().onField("next").withAllArguments());
        Implementation.Composable constructor = MethodCall.invoke(type.getDeclaredConstructor());
        for (int i = 0; i < PARTS.size(); i++) {
            String part = PARTS.get(i);
            builder = builder.defineField(part, PART_TYPES.get(i), Visibility.PRIVATE)
                    .method(named(part).and(isAbstract()))
                    .intercept(FieldAccessor.ofField(part).withAssigner(Assigner.DEFAULT, Assigner.Typing.DYNAMIC));
            constructor = constructor.andThen(FieldAccessor.ofField(part).setsArgumentAt(i));
        }
        MethodHandles.Lookup inItsPackage = MethodHandles.privateLookupIn(type, MethodHandles.lookup());
        try (DynamicType.Unloaded<?> completed = builder.defineConstructor(Visibility.PUBLIC)
                .withParameters(PART_TYPES)
                .intercept(constructor)
                .make()) {
            return completed
                    .load(type.getClassLoader(), ClassLoadingStrategy.UsingLookup.of(inItsPackage))
                    .getLoaded();
        }
    }
}
