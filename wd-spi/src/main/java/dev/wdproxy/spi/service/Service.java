package dev.wdproxy.spi.service;

import dev.wdproxy.spi.PluginContext;
import java.time.Duration;

/**
 * The part of a plugin that keeps running across reloads, such as a server on a port of its own or a background worker.
 * Plugin authors implement it, and register it with {@link PluginContext#service}.
 *
 * <p>wd calls {@link #start}, then {@link #drain} when it stops, then {@link #close}, each at most once and on any
 * thread. The plugin's class loader is the thread's context class loader in every method.
 */
public interface Service {
    /**
     * Opens ports and starts threads, and returns. The chain is already installed, so calls through it work. wd's start,
     * or the reload, waits for this method, so do slow work on a thread and report it through {@link #isReady}.
     *
     * <p>If this throws, {@link #close} is called and wd does not start. If a reload added the service, wd goes on
     * without it, reports the failure, and tries a new instance at the next reload.
     */
    void start() throws Exception;

    /**
     * Whether the service can do its work. While it is false, wd's readiness probe fails; the liveness probe is not
     * affected. Many threads call it, so it must not block. A throw counts as false.
     */
    default boolean isReady() {
        return true;
    }

    /**
     * Called after a reload has been applied, when {@link ServiceContext#config} already returns the new value. Override
     * it if reading that value for each request is not enough, for example to disconnect users who have lost access. If
     * it throws, the exception is logged.
     */
    default void reloaded() throws Exception {}

    /**
     * Stops taking new work, and waits for the work in progress. It is called when wd stops, while the chain and the
     * probes still work; HTTP handlers finish their requests meanwhile, and get no new ones.
     * It is not called when a reload removes the service. If it throws, the exception is logged.
     *
     * @param timeout after this time, wd interrupts the thread and calls {@link #close}
     */
    default void drain(Duration timeout) throws Exception {}

    /**
     * Releases everything at once, including what a failed {@link #start} left open. Services close in the reverse order
     * of their starts. If it throws, the exception is logged.
     */
    void close() throws Exception;
}
