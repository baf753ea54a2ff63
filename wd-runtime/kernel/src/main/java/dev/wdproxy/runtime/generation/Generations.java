package dev.wdproxy.runtime.generation;

import dev.wdproxy.spi.Mapper;
import dev.wdproxy.spi.ProxyException;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/** Holds the generation that new calls use. One that is replaced is closed when its last call has ended. */
public final class Generations implements AutoCloseable {
    private final AtomicReference<@Nullable InUse> current = new AtomicReference<>();
    private volatile boolean stopped;

    /** Puts a started generation in place. The caller retires the old one, by running the result. */
    public Runnable install(Generation generation) {
        InUse old = current.getAndSet(new InUse(generation, new ReferenceCount(generation::close)));
        if (stopped) {
            close();
        }
        return () -> retire(old);
    }

    /** The transport layers, such as TLS, that the current generation requires of clients. */
    public String terms() {
        InUse used = current.get();
        return used == null ? "" : used.generation().transports().terms();
    }

    /** The current generation, without a lease: read what it has registered, but use {@link #with} to run it. */
    public Optional<Generation> peek() {
        return Optional.ofNullable(current.get()).map(InUse::generation);
    }

    /** Runs a task on the current generation, which is not closed before the task returns. */
    public <T> T with(Mapper<Generation, T> task) throws TException {
        InUse used = acquire();
        try {
            return task.apply(used.generation());
        } finally {
            used.leases().release();
        }
    }

    private InUse acquire() throws ProxyException {
        while (true) {
            InUse used = current.get();
            if (used == null) {
                throw new ProxyException(stopped ? "wd has stopped" : "wd has not started, or only checks its files");
            }
            // If it was retired meanwhile, the next round finds its successor.
            if (used.leases().acquire()) {
                return used;
            }
        }
    }

    private static void retire(@Nullable InUse used) {
        if (used != null) {
            used.leases().retire();
        }
    }

    @Override
    public void close() {
        stopped = true;
        retire(current.getAndSet(null));
    }

    private record InUse(Generation generation, ReferenceCount leases) {}
}
