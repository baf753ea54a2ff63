package dev.wdproxy.runtime.cli;

import dev.wdproxy.spi.command.CommandException;

/** The exit codes. Plugins' commands use the same. */
final class Exit {
    static final int OK = 0;
    static final int FAILURE = CommandException.FAILURE;
    static final int CONFIGURATION = CommandException.CONFIGURATION;
    static final int UNREACHABLE = CommandException.UNREACHABLE;
    static final int USAGE = CommandException.USAGE;

    private Exit() {}
}
