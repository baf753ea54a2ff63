package dev.wdproxy.plugin.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.wdproxy.plugin.jdbc.StepMonitor.Step;
import dev.wdproxy.spi.state.StateBackend;
import dev.wdproxy.spi.state.StateStore;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** A copy of the database's contents in memory, which follows it. Changes go to the database first. */
final class SharedState implements StateBackend {
    /** The first read also loads the driver and every value, in a JVM that is busy starting. */
    private static final int TIMEOUTS_TO_OPEN = 4;

    private interface Turn<T> {
        T take() throws IOException;
    }

    private final JdbcState.Keys keys;
    private final StepMonitor monitor;
    private final Database database;
    private final Tables tables;
    private final Thread follower = Database.daemon(this::follow);

    /** Held from a question until its answer is in memory, so that an older answer never replaces a newer one. */
    private final ReentrantLock turn = new ReentrantLock(true);

    private final AtomicLong readsBegun = new AtomicLong();
    private long lastGoodRead;
    private volatile Contents contents = Contents.UNREAD;
    private volatile boolean open;

    SharedState(JdbcState.Keys keys, StepMonitor monitor) {
        this.keys = keys;
        this.monitor = monitor;
        Connector connector = new Connector(keys);
        database = new Database(connector);
        tables = new Tables(connector.dialect(), keys);
    }

    @Override
    public void open() throws IOException {
        turn.lock();
        try {
            if (!open) {
                contents = database.run(keys.timeout().multipliedBy(TIMEOUTS_TO_OPEN), session -> {
                    tables.createIfAbsent(session);
                    return tables.read(session, Contents.UNREAD);
                });
                open = true;
                follower.start();
            }
        } finally {
            turn.unlock();
        }
    }

    /** Reads once. Absent tables are an empty store, and stay absent. */
    @Override
    public void openToRead() throws IOException {
        turn.lock();
        try {
            contents = database.run(
                    keys.timeout().multipliedBy(TIMEOUTS_TO_OPEN),
                    session -> tables.exist(session) ? tables.read(session, Contents.UNREAD) : Contents.UNREAD);
        } finally {
            turn.unlock();
        }
    }

    @Override
    public StateStore namespace(String name) {
        return new Namespace(name);
    }

    @Override
    public void requireWritable() throws IOException {
        try {
            change("", "", null, null);
        } catch (IOException e) {
            throw new IOException("the state store is not writable: " + e.getMessage(), e);
        }
    }

    @Override
    public void close() {
        open = false;
        follower.interrupt();
        turn.lock();
        try {
            database.disconnect();
        } finally {
            turn.unlock();
        }
    }

    private void follow() {
        while (open) {
            try {
                Thread.sleep(keys.pollInterval().toMillis());
                read();
            } catch (InterruptedException closing) {
                return;
            } catch (IOException counted) {
                // The next poll tries again.
            }
        }
    }

    private void read() throws IOException {
        long begunBefore = readsBegun.get();
        inTurn(Step.READ, () -> {
            // Callers that have queued up share a read, provided that it began after they came.
            if (lastGoodRead <= begunBefore) {
                long number = readsBegun.incrementAndGet();
                Contents known = contents;
                contents = timed(Step.READ, session -> tables.read(session, known));
                lastGoodRead = number;
            }
            return contents;
        });
    }

    private boolean change(String namespace, String key, @Nullable String expected, @Nullable String value)
            throws IOException {
        if (!UTF_8.newEncoder().canEncode(key)
                || (value != null && !UTF_8.newEncoder().canEncode(value))) {
            throw new IOException("text with half of a surrogate pair cannot be stored");
        }
        return inTurn(Step.CHANGE, () -> {
            Contents known = contents;
            Tables.Outcome outcome = timed(
                    Step.CHANGE, session -> tables.compareAndSet(session, known, namespace, key, expected, value));
            contents = outcome.contents();
            return outcome.matched();
        });
    }

    private <T> T timed(Step step, Database.Work<T> work) throws IOException {
        long start = System.nanoTime();
        try {
            return database.run(keys.timeout(), work);
        } finally {
            monitor.ended(step, start);
        }
    }

    private <T> T inTurn(Step step, Turn<T> work) throws IOException {
        try {
            awaitTurn(keys.timeout());
            try {
                if (!open) {
                    throw new IOException("the state store is not open");
                }
                T result = work.take();
                monitor.succeeded(step);
                return result;
            } finally {
                turn.unlock();
            }
        } catch (IOException e) {
            if (open) {
                monitor.failed(step, e);
            }
            throw e;
        }
    }

    private void awaitTurn(Duration patience) throws IOException {
        try {
            if (!turn.tryLock(patience.toMillis(), MILLISECONDS)) {
                throw new IOException("the database was busy with earlier requests for " + patience.toMillis() + " ms");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted while waiting for the database");
        }
    }

    private final class Namespace implements StateStore {
        private final String name;

        Namespace(String name) {
            this.name = name;
        }

        @Override
        public Optional<String> get(String key) {
            return Optional.ofNullable(contents.namespace(name).get(key));
        }

        @Override
        public Map<String, String> entries() {
            return Map.copyOf(contents.namespace(name));
        }

        @Override
        public boolean compareAndSet(String key, @Nullable String expected, @Nullable String value) throws IOException {
            return change(name, key, expected, value);
        }

        @Override
        public void refresh() throws IOException {
            if (open) {
                read();
            }
        }
    }
}
