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
 * Applies edits of the files, and other replicas' changes. It polls the files by path, because file events miss
 * a swapped symbolic link, as in a ConfigMap, and changes on network mounts.
 */
final class ChangeWatcher implements Part {
    private static final Logger LOG = LoggerFactory.getLogger(ChangeWatcher.class);
    private static final Duration POLL_INTERVAL = Duration.ofMillis(300);
    /** How many polls in a row must find the files unchanged, so that a half-written file is not loaded. */
    private static final int POLLS_UNTIL_STABLE = 5;

    private final Reloader reloader;
    private final StatusPoller statusPoller;
    private final ProcessStatus status;
    private final RepeatingTask polling;
    private final Counter reloads;

    private List<FileVersion> seen = List.of();
    private int pollsUnchanged = POLLS_UNTIL_STABLE;
    private boolean filesRefused;
    private volatile boolean closed;

    @Inject
    ChangeWatcher(Reloader reloader, StatusPoller statusPoller, Scheduler scheduler, ProcessStatus status) {
        this.reloader = reloader;
        this.statusPoller = statusPoller;
        this.status = status;
        polling = scheduler.repeating("wd", this::poll);
        reloads = status.metrics()
                .counter("config_reloads", "Changes of configuration that wd noticed", List.of("outcome"));
    }

    @Override
    public synchronized void start() {
        reloads.add(0, "applied");
        reloads.add(0, "refused");
        seen = reloader.filesInEffect().stream().map(FileVersion::withTime).toList();
        polling.start(POLL_INTERVAL, POLL_INTERVAL);
    }

    private synchronized void poll() {
        if (closed) {
            return;
        }
        // Apply the store's changes first, so that their mistakes are not blamed on an edit of the files.
        if (reloader.isBehindTheStore()) {
            // The status keeps showing a refused file until it is fixed, since the next start would read it.
            record(attempt("another replica's change of the federation", reloader::followTheStore), !filesRefused);
        }
        List<FileVersion> before = seen;
        seen = reloader.filesInEffect().stream().map(FileVersion::of).toList();
        if (IntStream.range(0, seen.size()).anyMatch(i -> !seen.get(i).isSameAs(before.get(i)))) {
            pollsUnchanged = 0;
        } else if (pollsUnchanged < POLLS_UNTIL_STABLE && ++pollsUnchanged == POLLS_UNTIL_STABLE) {
            List<SourceText> files = seen.stream().map(FileVersion::text).toList();
            RuntimeStatus.Reload outcome = attempt("the edited configuration", () -> reloader.reload(files));
            filesRefused = !outcome.applied();
            record(outcome, true);
        }
    }

    private RuntimeStatus.Reload attempt(String what, Supplier<List<String>> change) {
        try {
            List<String> needRestart = change.get();
            LOG.info("Applied {}", what);
            statusPoller.pollSoon();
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

    /** Waits for the reload in progress. No other begins while the server stops. */
    @Override
    public synchronized void drain(Duration timeout) {
        close();
    }

    /** Takes no lock, since a reload may be stuck in a plugin. */
    @Override
    public void close() {
        closed = true;
        polling.close();
    }

    /** A file's content and modification time at one poll. The time counts so that {@code touch} causes a reload. */
    private record FileVersion(SourceText text, long modifiedAt) {
        /** Reads a file again. Any other source changes only on an explicit reload. */
        static FileVersion of(SourceText earlier) {
            return withTime(earlier.source() instanceof Source.File file ? SourceText.of(file) : earlier);
        }

        static FileVersion withTime(SourceText text) {
            return new FileVersion(
                    text,
                    text.source() instanceof Source.File file
                            ? file.path().toFile().lastModified()
                            : 0);
        }

        boolean isSameAs(FileVersion other) {
            return !(text.source() instanceof Source.File)
                    || (modifiedAt == other.modifiedAt && text.isSameAs(other.text));
        }
    }
}
