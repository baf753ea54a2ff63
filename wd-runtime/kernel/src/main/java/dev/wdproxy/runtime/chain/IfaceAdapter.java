package dev.wdproxy.runtime.chain;

import static net.bytebuddy.matcher.ElementMatchers.isAbstract;

import dev.wdproxy.runtime.message.Structs;
import dev.wdproxy.spi.operation.Field;
import dev.wdproxy.spi.operation.Operation;
import dev.wdproxy.spi.operation.Operations;
import java.lang.invoke.MethodHandles;
import java.util.List;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.dynamic.DynamicType;
import net.bytebuddy.dynamic.loading.ClassLoadingStrategy;
import net.bytebuddy.dynamic.scaffold.InstrumentedType;
import net.bytebuddy.dynamic.scaffold.MethodGraph;
import net.bytebuddy.dynamic.scaffold.TypeValidation;
import net.bytebuddy.implementation.Implementation;
import net.bytebuddy.implementation.MethodCall;
import net.bytebuddy.implementation.bytecode.assign.Assigner;
import net.bytebuddy.implementation.bytecode.constant.TextConstant;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/** Hive's {@code Iface} over a single function. The class is generated on first use, so a plain start pays nothing. */
public final class IfaceAdapter {
    private IfaceAdapter() {}

    public static Iface of(Handler handler) {
        try {
            return (Iface) Generated.TYPE.getDeclaredConstructor(Handler.class).newInstance(handler);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("the generated Iface cannot be made", e);
        }
    }

    /** Serves every method. */
    @FunctionalInterface
    public interface Handler {
        /** Returns what the method does; null for nothing. */
        @Nullable
        Object handle(Operation operation, TBase<?, ?> arguments) throws TException;
    }

    /** The generated class's parent. Each method passes its name and parameters to {@link #invoke}. */
    public abstract static class Base {
        private final Handler handler;

        protected Base(Handler handler) {
            this.handler = handler;
        }

        protected final @Nullable Object invoke(String method, @Nullable Object[] parameters) throws TException {
            Operation operation = Operations.named(method);
            TBase<?, ?> arguments = Structs.create(operation.arguments());
            List<Field> fields = operation.arguments().fields();
            for (int i = 0; i < parameters.length; i++) {
                Structs.set(arguments, fields.get(i).id(), parameters[i]);
            }
            Object value = handler.handle(operation, arguments);
            if (value == null && operation.result().field(0) != null) {
                // As Hive's generated client does.
                throw new TApplicationException(
                        TApplicationException.MISSING_RESULT, method + " failed: unknown result");
            }
            return value;
        }
    }

    private static final class Generated {
        static final Class<? extends Base> TYPE = generate();

        private static Class<? extends Base> generate() {
            MethodCall.ArgumentLoader.Factory methodName = new MethodName();
            try (DynamicType.Unloaded<Base> type = new ByteBuddy()
                    .with(TypeValidation.DISABLED)
                    .with(MethodGraph.Compiler.Default.forJVMHierarchy())
                    .subclass(Base.class)
                    .implement(Iface.class)
                    .name(IfaceAdapter.class.getPackageName() + ".ChainIface")
                    .method(isAbstract())
                    .intercept(MethodCall.invoke(Base.class.getDeclaredMethod("invoke", String.class, Object[].class))
                            .with(methodName)
                            .withArgumentArray()
                            .withAssigner(Assigner.DEFAULT, Assigner.Typing.DYNAMIC))
                    .make()) {
                return type.load(
                                Base.class.getClassLoader(),
                                ClassLoadingStrategy.UsingLookup.of(MethodHandles.lookup()))
                        .getLoaded();
            } catch (NoSuchMethodException e) {
                throw new LinkageError("Base has no invoke", e);
            }
        }
    }

    /** Passes the name of the method being generated, as a constant. */
    private static final class MethodName implements MethodCall.ArgumentLoader.Factory {
        @Override
        public InstrumentedType prepare(InstrumentedType type) {
            return type;
        }

        @Override
        public MethodCall.ArgumentLoader.ArgumentProvider make(Implementation.Target target) {
            return (generated, invoked) ->
                    List.of((parameter, assigner, typing) -> new TextConstant(generated.getName()));
        }
    }
}
