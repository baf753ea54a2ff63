package dev.wdproxy.distribution.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A process that cannot outlive this JVM, with its output in a log file. */
public final class Child implements AutoCloseable {
    /**
     * Nothing is ever written to the shell's input, so "read" returns only when this JVM's end of the pipe closes. The
     * kernel does that even after kill -9. "exec" gives the program the shell's process id.
     */
    private static final String TETHER = """
            exec 3<&0
            { read -r _ <&3; kill -KILL $$; } >/dev/null 2>&1 &
            exec "$@" </dev/null 3<&-
            """;

    static final Duration PATIENCE = Duration.ofMinutes(3);
    private static final Duration POLL = Duration.ofMillis(25);
    private static final int LINES_IN_ERRORS = 30;

    private final String name;
    private final Process process;
    private final Path log;

    private Child(String name, Process process, Path log) {
        this.name = name;
        this.process = process;
        this.log = log;
    }

    /** Starts the builder's command, in its directory and environment. The name is for error messages. */
    public static Child start(String name, ProcessBuilder builder, Path log) throws IOException {
        List<String> command = new ArrayList<>(List.of("sh", "-c", TETHER, name));
        command.addAll(builder.command());
        ProcessBuilder tethered = new ProcessBuilder(command)
                .directory(builder.directory())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        tethered.environment().clear();
        tethered.environment().putAll(builder.environment());
        return new Child(name, tethered.start(), log);
    }

    /** Runs a command to its end, and fails unless it succeeds. */
    public static void run(String name, ProcessBuilder builder, Path log) throws IOException, InterruptedException {
        try (Child child = start(name, builder, log)) {
            if (child.process.waitFor() != 0) {
                throw child.failure("failed");
            }
        }
    }

    /** Waits until the log matches, and fails as soon as the process ends without that. */
    public MatchResult awaitLog(Pattern pattern) throws IOException, InterruptedException {
        return awaitLog(pattern, PATIENCE);
    }

    public MatchResult awaitLog(Pattern pattern, Duration patience) throws IOException, InterruptedException {
        long deadline = System.nanoTime() + patience.toNanos();
        while (true) {
            boolean ended = !process.isAlive();
            Matcher matcher = pattern.matcher(log());
            if (matcher.find()) {
                return matcher.toMatchResult();
            }
            if (ended) {
                throw failure("ended with status " + process.exitValue());
            }
            if (System.nanoTime() - deadline > 0) {
                throw failure("did not log /" + pattern + "/ within " + patience.toSeconds() + " s");
            }
            process.waitFor(POLL.toMillis(), MILLISECONDS);
        }
    }

    /** As {@link #awaitLog}, for the line that says that a server is up. A server that doesn't come up is killed. */
    public MatchResult awaitStart(Pattern pattern) throws IOException, InterruptedException {
        try {
            return awaitLog(pattern);
        } catch (IOException | InterruptedException e) {
            close();
            throw e;
        }
    }

    /** Waits for the process to end, and returns its status. */
    public int awaitExit() throws IOException, InterruptedException {
        if (!process.waitFor(PATIENCE.toMillis(), MILLISECONDS)) {
            throw failure("did not end within " + PATIENCE.toSeconds() + " s");
        }
        return process.exitValue();
    }

    /** Sends SIGTERM, and returns the exit status. */
    public int terminate() throws IOException, InterruptedException {
        // Process.destroy would also close the tether, and so turn SIGTERM into SIGKILL.
        process.toHandle().destroy();
        return awaitExit();
    }

    public ProcessHandle handle() {
        return process.toHandle();
    }

    /** Everything that the process has written so far. */
    public String log() throws IOException {
        return new String(Files.readAllBytes(log), UTF_8);
    }

    /** An exception that says what happened to this process, and shows the end of its log. */
    public IOException failure(String what) throws IOException {
        List<String> lines = log().lines().toList();
        List<String> last = lines.subList(Math.max(0, lines.size() - LINES_IN_ERRORS), lines.size());
        return new IOException(name + " " + what + ". The end of " + log + ":\n" + String.join("\n", last));
    }

    /** Kills the process, and waits until it has gone. */
    @Override
    public void close() {
        process.destroyForcibly();
        while (process.isAlive()) {
            Uninterruptibles.sleepUninterruptibly(POLL);
        }
    }
}
