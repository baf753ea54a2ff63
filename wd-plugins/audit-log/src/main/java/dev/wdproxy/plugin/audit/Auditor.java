package dev.wdproxy.plugin.audit;

import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.Chain;
import dev.wdproxy.spi.Interceptor;
import dev.wdproxy.spi.Outcome;
import dev.wdproxy.spi.Rejection;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.operation.Action;
import dev.wdproxy.spi.operation.Operation;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.set_ugi_args;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/** Makes an entry of each call, and has its line written before the client is answered. */
record Auditor(Consumer<String> lines) implements Interceptor {
    @Override
    public Reply intercept(Call call, Chain chain) throws TException {
        Instant time = Instant.now();
        long start = System.nanoTime();
        Optional<String> user = call.caller().user();
        Throwable thrown = null;
        try {
            Reply reply = chain.proceed(call);
            if (call.operation().action() == Action.SET_UGI && !call.caller().isAuthenticated()) {
                // A call's caller is who it was before the call.
                user = Optional.ofNullable(((set_ugi_args) call.arguments()).getUser_name());
            }
            return reply;
        } catch (TException | RuntimeException | Error e) {
            thrown = e;
            throw e;
        } finally {
            lines.accept(entry(call, user, time, Duration.ofNanos(System.nanoTime() - start), thrown)
                    .toJson());
        }
    }

    private static Entry entry(
            Call call, Optional<String> user, Instant time, Duration took, @Nullable Throwable thrown) {
        Outcome outcome = thrown == null ? Outcome.ANSWERED : Outcome.of(thrown);
        // Only the class: metastores quote arguments in their messages, tokens among them.
        Optional<String> error = thrown == null || outcome == Outcome.REFUSED
                ? Optional.empty()
                : Optional.of(thrown.getClass().getSimpleName());
        return new Entry(
                time,
                user,
                call.caller().proof(),
                call.caller().address(),
                call.frontDoor(),
                Optional.of(call.operation().name()),
                call.legs().stream()
                        .map(leg -> leg.metastore().name())
                        .distinct()
                        .sorted()
                        .toList(),
                outcome,
                error,
                took,
                call.databasePattern(),
                call.targets());
    }

    void record(Rejection rejection) {
        Entry entry = new Entry(
                Instant.now(),
                rejection.caller().user(),
                rejection.caller().proof(),
                rejection.caller().address(),
                rejection.frontDoor(),
                rejection.operation().map(Operation::name),
                List.of(),
                rejection.reason() == Rejection.Reason.NO_ROOM ? Outcome.FAILED : Outcome.REFUSED,
                Optional.of(rejection.reason().name().toLowerCase(Locale.ROOT)),
                Duration.ZERO,
                Optional.empty(),
                List.of());
        lines.accept(entry.toJson());
    }
}
