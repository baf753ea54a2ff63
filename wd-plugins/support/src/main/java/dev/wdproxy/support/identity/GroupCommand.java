package dev.wdproxy.support.identity;

import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.ProxyException;
import dev.wdproxy.spi.naming.Names;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks a program on wd's host for a user's groups. The name is one argument, and no shell sees it. Thread-safe. */
public final class GroupCommand {
    private static final Logger LOG = LoggerFactory.getLogger(GroupCommand.class);
    private static final int MAX_PROCESSES = 8;
    private static final int MAX_OUTPUT = 1024 * 1024;

    /** A name that is safe to pass: it is no option, and has no line break. */
    private static final Pattern SAFE_NAME = Pattern.compile("(?!-)\\P{Cc}{1,256}");

    /** POSIX fixes this form. Unlike that of {@code id -Gn}, it keeps spaces in names, and says whom it is about. */
    private static final Pattern ID = Pattern.compile("uid=\\d+\\((.*?)\\) (gid=.*)");

    private static final Pattern ID_GROUP = Pattern.compile("[=,]\\d+\\((.*?)\\)(?=,\\d| \\w+=|$)");

    private final List<String> program;
    private final Duration timeout;
    private final Charset charset = Charset.forName(System.getProperty("native.encoding"));
    private final Semaphore processes = new Semaphore(MAX_PROCESSES, true);

    /** The program, with its first arguments, prints a group on each line. An empty list stands for {@code id}. */
    public GroupCommand(List<String> program, Duration timeout) {
        this.program = List.copyOf(program);
        this.timeout = timeout;
    }

    /**
     * Empty if the host does not know the user. Each call starts a process, so cache the answers.
     *
     * @throws ProxyException if the program gives no answer
     */
    public Optional<Set<String>> groupsOf(String user) throws ProxyException {
        // The JDK would pass '?' for a character that the locale lacks, and so ask about somebody else.
        if (!SAFE_NAME.matcher(user).matches() || !charset.newEncoder().canEncode(user)) {
            return Optional.empty();
        }
        try {
            return program.isEmpty() ? askId(user) : askCommand(user);
        } catch (IOException e) {
            throw failure(user, e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw failure(user, e);
        }
    }

    private static ProxyException failure(String user, Exception cause) {
        String text = "the groups of " + Names.quoted(user) + " could not be looked up";
        LOG.warn("{}: {}", text, cause.getMessage());
        return new CallRefusedException(text + "; wd's log has the cause");
    }

    private Optional<Set<String>> askId(String user) throws IOException, InterruptedException {
        ProcessBuilder id = new ProcessBuilder("id", "--", user);
        id.environment().put("LC_ALL", "C");
        Result result = run(id);
        if (result.exitCode() == 1) {
            return Optional.empty();
        }
        Matcher line = ID.matcher(result.output().strip());
        if (!line.matches()) {
            throw new IOException("id printed no user");
        }
        // It takes a number for a uid: the user "0" is not root.
        return line.group(1).equals(user)
                ? Optional.of(ID_GROUP.matcher(line.group(2))
                        .results()
                        .map(group -> group.group(1))
                        .collect(Collectors.toSet()))
                : Optional.empty();
    }

    private Optional<Set<String>> askCommand(String user) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(program);
        command.add(user);
        return Optional.of(run(new ProcessBuilder(command))
                .output()
                .lines()
                .map(String::strip)
                .filter(group -> !group.isEmpty())
                .collect(Collectors.toSet()));
    }

    private Result run(ProcessBuilder command) throws IOException, InterruptedException {
        long deadline = System.nanoTime() + timeout.toNanos();
        if (!processes.tryAcquire(timeout.toNanos(), TimeUnit.NANOSECONDS)) {
            throw timedOut();
        }
        try {
            Process process =
                    command.redirectError(ProcessBuilder.Redirect.DISCARD).start();
            try {
                process.getOutputStream().close();
                return finish(process, deadline);
            } finally {
                if (process.isAlive()) {
                    process.descendants().forEach(ProcessHandle::destroyForcibly);
                }
                process.destroyForcibly();
            }
        } finally {
            processes.release();
        }
    }

    /** Reads only the available bytes, since a blocking read has no timeout. */
    private Result finish(Process process, long deadline) throws IOException, InterruptedException {
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        InputStream pipe = process.getInputStream();
        boolean hasEnded = false;
        while (!hasEnded) {
            hasEnded = process.waitFor(10, TimeUnit.MILLISECONDS);
            for (int ready = pipe.available(); ready > 0; ready = pipe.available()) {
                output.writeBytes(pipe.readNBytes(ready));
                if (output.size() > MAX_OUTPUT) {
                    throw new IOException("the command printed more than " + MAX_OUTPUT + " bytes");
                }
            }
            if (!hasEnded && System.nanoTime() - deadline > 0) {
                throw timedOut();
            }
        }
        return new Result(process.exitValue(), output.toString(charset));
    }

    private IOException timedOut() {
        return new IOException("no answer within " + timeout.toMillis() + " ms");
    }

    private record Result(int exitCode, String printed) {
        String output() throws IOException {
            if (exitCode != 0) {
                throw new IOException("the command ended with exit code " + exitCode);
            }
            return printed;
        }
    }
}
