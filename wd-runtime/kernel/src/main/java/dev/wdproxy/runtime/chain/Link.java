package dev.wdproxy.runtime.chain;

import dev.wdproxy.spi.Interceptor;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.spi.operation.Operation;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One interceptor, as it was registered.
 *
 * @param owner the plugin that errors name; null for the runtime's own links
 */
public record Link(Stage stage, @Nullable Owner owner, Predicate<Operation> operations, Interceptor interceptor) {
    static Link builtIn(Stage stage, Predicate<Operation> operations, Interceptor interceptor) {
        return new Link(stage, null, operations, interceptor);
    }

    /** A plugin, and its class loader, which is the thread's context class loader while its code runs. */
    public record Owner(String name, ClassLoader loader) {}
}
