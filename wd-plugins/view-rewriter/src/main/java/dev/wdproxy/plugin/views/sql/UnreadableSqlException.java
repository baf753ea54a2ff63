package dev.wdproxy.plugin.views.sql;

/** It cannot be told which tables a text names. The message completes "its text ...". */
public final class UnreadableSqlException extends Exception {
    UnreadableSqlException(String reason) {
        super(reason, null, false, false);
    }
}
