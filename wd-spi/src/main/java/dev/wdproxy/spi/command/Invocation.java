package dev.wdproxy.spi.command;

import java.io.PrintWriter;
import java.util.List;
import java.util.Optional;

/** One run of a {@link Command}. The runtime implements it. Use it from one thread, until the command returns. */
public interface Invocation {
    /**
     * The value of an option or parameter; {@code true} for a flag. Empty if it was left out.
     *
     * @throws IllegalArgumentException if the command does not declare that name
     */
    Optional<String> value(String name);

    /** True if a flag, option or parameter was given. */
    default boolean has(String name) {
        return value(name).isPresent();
    }

    /** Standard output, for the result. {@code println} flushes it. */
    PrintWriter out();

    /** Standard error, for progress and warnings. {@code println} flushes it. */
    PrintWriter err();

    /**
     * Prints a record or map as one JSON object, with the fields {@code exitCode} and {@code errors} added. Call it once,
     * if you declare the flag {@code --json} and it was given. wd then prints failures in the same form.
     *
     * @return the exit code
     */
    int printJson(int exitCode, List<String> errors, Object report);

    /**
     * A client of the running wd. The first call reads the configuration files, and so configures every plugin as {@code
     * wd check} does. No service or start hook runs. Mistakes in keys that do not say how to reach wd are only warnings.
     *
     * @throws CommandException if the files have no {@code admin-token}, or no HTTP port that a command can use
     */
    AdminClient server() throws CommandException;
}
