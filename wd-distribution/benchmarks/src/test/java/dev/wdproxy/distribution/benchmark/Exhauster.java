package dev.wdproxy.distribution.benchmark;

import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.spi.operation.Action;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;

/** A plugin that really runs out of whatever a call names as its database. */
public final class Exhauster implements Plugin {
    @Override
    public void configure(PluginContext context) {
        context.intercept(Stage.ADMIT, Action.GET_DATABASE, (call, chain) -> {
            switch (call.targets().get(0).database()) {
                case "heap" -> System.out.println(ByteBuffer.allocate(1 << 30));
                case "thread" -> new Thread(null, () -> {}, "with a stack of a petabyte", 1L << 50).start();
                // On another thread, so that it arrives wrapped.
                case "direct" ->
                    CompletableFuture.runAsync(() -> System.out.println(ByteBuffer.allocateDirect(1 << 30)))
                            .join();
                default -> {}
            }
            return chain.proceed(call);
        });
    }
}
