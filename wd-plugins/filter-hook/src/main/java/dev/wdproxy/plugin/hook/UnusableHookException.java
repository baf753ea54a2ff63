package dev.wdproxy.plugin.hook;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Throwables;

/** A hook cannot be found, linked or made. The message tells the operator why. */
final class UnusableHookException extends RuntimeException {
    UnusableHookException(String reason) {
        super(reason);
    }

    UnusableHookException(String reason, Throwable cause) {
        super(reason + ": " + describe(cause), cause);
    }

    private static String describe(Throwable thrown) {
        return Throwables.getCausalChain(thrown).stream()
                .map(Throwable::toString)
                .collect(joining("; caused by "))
                .replaceAll("\\s*\\R\\s*", " ");
    }
}
