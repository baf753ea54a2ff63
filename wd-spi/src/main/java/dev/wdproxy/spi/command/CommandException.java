package dev.wdproxy.spi.command;

import java.io.IOException;

/** Ends a {@link Command} with an exit code. wd prints the message on standard error, without a stack trace. */
public final class CommandException extends IOException {
    /** The exit code for a failure of any other kind. */
    public static final int FAILURE = 1;

    /** The exit code for a mistake in the configuration, such as a wrong {@code admin-token}. */
    public static final int CONFIGURATION = 2;

    /** The exit code for a server that is down: wd, a metastore or the state store. */
    public static final int UNREACHABLE = 3;

    /** The exit code for a mistake in the arguments. wd then also points to {@code --help}. */
    public static final int USAGE = 64;

    private final int exitCode;

    /** Creates one whose exit code is from 1 to 255. */
    public CommandException(int exitCode, String message) {
        super(message);
        if (exitCode < 1 || exitCode > 255) {
            throw new IllegalArgumentException(exitCode + " is not the exit code of a failure");
        }
        this.exitCode = exitCode;
    }

    public int exitCode() {
        return exitCode;
    }
}
