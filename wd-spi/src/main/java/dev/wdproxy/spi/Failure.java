package dev.wdproxy.spi;

import org.apache.thrift.TException;

/**
 * Why a call failed, for a front door that must answer in another protocol, such as HTTP.
 *
 * <pre>{@code
 * int status = switch (Failure.of(e)) {
 *     case REFUSED -> 403;
 *     case UNAVAILABLE -> 503;
 *     case METASTORE_ERROR -> e instanceof NoSuchObjectException ? 404 : 500;
 *     default -> 500;
 * };
 * }</pre>
 */
public enum Failure {
    /** A rule forbids the call, or its arguments are invalid. A retry gets the same answer, unless a limit was hit. */
    REFUSED,
    /** The call was not applied: a metastore is down, wd is busy or not serving, or a plugin failed. It can be retried. */
    UNAVAILABLE,
    /** A write was sent, and may have been applied. Do not retry it or clean up after it before you have looked. */
    OUTCOME_UNKNOWN,
    /**
     * One of Hive's own exceptions, such as {@code NoSuchObjectException}, so go by its type. A hidden object gets the
     * same exception as a missing one.
     */
    METASTORE_ERROR;

    /** Classifies an exception from {@link PluginContext#client}, {@link PluginContext#check} or a {@link Chain}. */
    public static Failure of(TException thrown) {
        // A client gives wd's own errors the types that Thrift has, and keeps the original as the cause.
        Throwable reason = thrown instanceof ProxyException ? thrown : thrown.getCause();
        if (reason instanceof CallRefusedException) {
            return REFUSED;
        }
        if (!(reason instanceof ProxyException)) {
            return METASTORE_ERROR;
        }
        return String.valueOf(reason.getMessage()).endsWith(MetastoreUnavailableException.OUTCOME_UNKNOWN)
                ? OUTCOME_UNKNOWN
                : UNAVAILABLE;
    }
}
