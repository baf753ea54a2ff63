package dev.wdproxy.spi.command;

import java.io.PrintWriter;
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
     * A client of the running wd. The first call reads the configuration files, and so configures every plugin as {@code
     * wd check} does. No service or start hook runs.
     *
     * @throws CommandException if the files have no {@code admin-token}, or no HTTP port that a command can use
     */
    AdminClient server() throws CommandException;
}
