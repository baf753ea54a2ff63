package dev.wdproxy.runtime.server;

import dev.wdproxy.runtime.admin.StatusPoller;
import dev.wdproxy.runtime.config.ConfigurationException;
import dev.wdproxy.runtime.config.Source;
import dev.wdproxy.runtime.config.SourceText;
import dev.wdproxy.runtime.lifecycle.Part;
import dev.wdproxy.runtime.memory.OutOfMemory;
import dev.wdproxy.runtime.reload.Reloader;
import dev.wdproxy.runtime.status.ProcessStatus;
import dev.wdproxy.runtime.task.RepeatingTask;
import dev.wdproxy.runtime.task.Scheduler;
import dev.wdproxy.spi.metrics.Counter;
import dev.wdproxy.spi.metrics.RuntimeStatus;
import jakarta.inject.Inject;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Applies edits of the files, and other replicas' changes. It reads the files again and again by their names, since
 * file events miss a swapped link, as in a ConfigMap, and network mounts.
 */
final class ChangeWatcher implements Part {
    private static final Logger LOG = LoggerFactory.getLogger(ChangeWatcher.class);
    private static final Duration PAUSE = Duration.ofMillis(300);
    /** How many looks in a row must find the files unchanged, so that nobody is still writing them. */
    private static final int SETTLED = 5;

    private final Reloader reloader;
    private final StatusPoller poller;
    private final ProcessStatus status;
    private final RepeatingTask repeater;
    private final Counter reloads;

    private List<Sighting> seen = List.of();
    private int looksUnchanged = SETTLED;
    private boolean filesRefused;
    private boolean closed;

    @Inject
    ChangeWatcher(Reloader reloader, StatusPoller poller, Scheduler scheduler, ProcessStatus status) {
        this.reloader = reloader;
        this.poller = poller;
        this.status = status;
        repeater = scheduler.repeating("wd", this::look);
        reloads = status.metrics()
                .counter("config_reloads", "Changes of configuration that wd noticed", List.of("outcome"));
    }

    @Override
    public synchronized void start() {
        reloads.add(0, "applied");
        reloads.add(0, "refused");
        seen = reloader.filesInEffect().stream().map(Sighting::withTime).toList();
        repeater.start(PAUSE, PAUSE);
    }

    private synchronized void look() {
        if (closed) {
            return;
        }
        // First, so that an edit is judged by itself.
        if (reloader.isBehindTheStore()) {
            // A refused file stays on show until it is mended, since the next start would read it.
            record(attempt("another replica's change of the federation", reloader::followTheStore), !filesRefused);
        }
        List<Sighting> before = seen;
        seen = reloader.filesInEffect().stream().map(Sighting::of).toList();
        if (IntStream.range(0, seen.size()).anyMatch(i -> !seen.get(i).isSameAs(before.get(i)))) {
            looksUnchanged = 0;
        } else if (looksUnchanged < SETTLED && ++looksUnchanged == SETTLED) {
            List<SourceText> files = seen.stream().map(Sighting::text).toList();
            RuntimeStatus.Reload outcome = attempt("the edited configuration", () -> reloader.reload(files));
            filesRefused = !outcome.applied();
            record(outcome, true);
        }
    }

    private RuntimeStatus.Reload attempt(String what, Supplier<List<String>> change) {
        try {
            List<String> needRestart = change.get();
            LOG.info("Applied {}", what);
            poller.pollSoon();
            return new RuntimeStatus.Reload(Instant.now(), true, needRestart);
        } catch (ConfigurationException e) {
            LOG.error("Refused {}, and kept the last good one: {}", what, e.getMessage());
            return new RuntimeStatus.Reload(Instant.now(), false, e.problems());
        } catch (RuntimeException | Error e) {
            OutOfMemory.rethrowFrom(e);
            LOG.error("Could not apply {}, and kept the last good one", what, e);
            return new RuntimeStatus.Reload(Instant.now(), false, List.of("wd's log has the cause"));
        }
    }

    private void record(RuntimeStatus.Reload outcome, boolean shown) {
        if (shown) {
            status.lastReload().set(outcome);
        }
        reloads.increment(outcome.applied() ? "applied" : "refused");
    }

    /** No reload begins while the server stops. */
    @Override
    public void drain(Duration timeout) {
        close();
    }

    @Override
    public synchronized void close() {
        closed = true;
        repeater.close();
    }

    /** A file at one look. Its time counts too, so that {@code touch} asks for a reload. */
    private record Sighting(SourceText text, long savedAt) {
        /** Reads it again. A source that is no file changes only when its program says so. */
        static Sighting of(SourceText earlier) {
            return withTime(earlier.source() instanceof Source.File file ? SourceText.of(file) : earlier);
        }

        static Sighting withTime(SourceText text) {
            return new Sighting(
                    text,
                    text.source() instanceof Source.File file
                            ? file.path().toFile().lastModified()
                            : 0);
        }

        boolean isSameAs(Sighting other) {
            return !(text.source() instanceof Source.File) || (savedAt == other.savedAt && text.isSameAs(other.text));
        }
    }
}
