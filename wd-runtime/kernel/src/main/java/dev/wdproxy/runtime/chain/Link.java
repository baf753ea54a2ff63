package dev.wdproxy.runtime.chain;

import dev.wdproxy.spi.Interceptor;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.spi.operation.Operation;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One interceptor, as it was registered.
 *
 * @param owner the plugin to blame; null for the runtime's own links
 */
public record Link(Stage stage, @Nullable Owner owner, Predicate<Operation> operations, Interceptor interceptor) {
    static Link builtIn(Stage stage, Predicate<Operation> operations, Interceptor interceptor) {
        return new Link(stage, null, operations, interceptor);
    }

    /** A plugin, and the loader that libraries in its code must find as the thread's. */
    public record Owner(String name, ClassLoader loader) {}
}
