package dev.wdproxy.runtime.cli;

/** The exit codes. */
final class Exit {
    static final int OK = 0;
    static final int FAILURE = 1;
    static final int CONFIGURATION = 2;
    static final int UNREACHABLE = 3;

    /** As in sysexits.h. */
    static final int USAGE = 64;

    private Exit() {}
}
