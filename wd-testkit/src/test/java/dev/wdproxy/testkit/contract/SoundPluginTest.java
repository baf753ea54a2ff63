package dev.wdproxy.testkit.contract;

import static dev.wdproxy.testkit.contract.Trial.stamped;

import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.spi.operation.Action;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A plugin passes although it stamps ever new values, caches, and runs a thread: none of that is a fault. */
class SoundPluginTest extends PluginContract {
    /** The keys under {@code write-freeze}. */
    public record Config(Set<String> databases) {}

    @Override
    protected Plugin plugin() {
        return new InlinePlugin("write-freeze", Set.of(), Set.of(), context -> {
            Config config = context.config("write-freeze", Config.class).orElseThrow();
            context.intercept(Stage.GUARD, (call, chain) -> {
                if (call.targets().stream()
                        .anyMatch(t -> t.isWritten() && config.databases().contains(t.database()))) {
                    throw new CallRefusedException("database is frozen");
                }
                return chain.proceed(call);
            });
            context.intercept(
                    Stage.SHAPE,
                    Action.CREATE_TABLE,
                    (call, chain) ->
                            chain.proceed(stamped(call, UUID.randomUUID().toString())));
            context.intercept(
                    Stage.SHAPE,
                    Action.GET_TABLE,
                    (call, chain) -> stamped(
                            chain.proceed(call), String.valueOf(Instant.now().getEpochSecond())));
            Map<List<Object>, Object> cache = new ConcurrentHashMap<>();
            context.intercept(Stage.SHAPE, Action.GET_MATERIALIZED_VIEWS_FOR_REWRITING, (call, chain) -> {
                List<Object> key = List.of(call.targets());
                Object names = cache.containsKey(key)
                        ? cache.get(key)
                        : chain.proceed(call).value();
                if (names != null) {
                    cache.put(key, names);
                }
                return call.reply(names);
            });
            context.onStart(() -> {
                ExecutorService pool = Executors.newSingleThreadExecutor();
                pool.execute(() -> {});
                context.onClose(pool::shutdown);
            });
        });
    }

    @Override
    protected String configuration() {
        return "write-freeze: {databases: [sales]}";
    }
}
