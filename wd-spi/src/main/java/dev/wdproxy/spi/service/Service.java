package dev.wdproxy.spi.service;

import dev.wdproxy.spi.PluginContext;
import java.time.Duration;

/**
 * The part of a plugin that keeps running across reloads, such as a server on a port of its own or a background worker.
 * Plugin authors implement it, and register it with {@link PluginContext#service}.
 *
 * <p>wd calls {@link #start}, then {@link #drain} when it stops or a reload removes the service, then {@link #close},
 * each at most once and on one of its own daemon threads. The plugin's class loader is the thread's context class loader
 * in every method.
 */
public interface Service {
    /**
     * Opens ports and starts threads, and returns. The chain is already installed, so calls through it work. wd's start
     * waits for this method, so do slow work on a thread and report it through {@link #isReady}. A reload waits for at
     * most 5 seconds, and then lets it finish in the background.
     *
     * <p>If this throws, {@link #close} is called and wd does not start. If a reload added the service, wd goes on
     * without it, reports the failure, and tries a new instance at the next reload.
     */
    void start() throws Exception;

    /**
     * Whether the service has finished warming up. When wd starts, its readiness probe fails until this has been true
     * once. After that, and for a service that a reload adds, wd does not ask: no service can take a running wd's other
     * ports out of use. Many threads call it, so it must not block. A throw counts as false.
     */
    default boolean isReady() {
        return true;
    }

    /**
     * Called after a reload has been applied, when {@link ServiceContext#config} already returns the new value. Override
     * it if reading that value for each request is not enough, for example to disconnect users who have lost access. If
     * it throws, the exception is logged. It never runs at the same time as {@link #start} or another call of itself.
     */
    default void reloaded() throws Exception {}

    /**
     * Stops taking new work, and waits for the work in progress. It is called when wd stops, while the chain and the
     * probes still work; HTTP handlers finish their requests meanwhile, and get no new ones.
     * It is also called when a reload removes the service. If it throws, the exception is logged.
     *
     * @param timeout after this time, wd interrupts the thread and calls {@link #close}
     */
    default void drain(Duration timeout) throws Exception {}

    /**
     * Releases everything at once, including what a failed {@link #start} left open. Services close in the reverse order
     * of their starts. If it throws, the exception is logged. After 5 seconds, wd interrupts it and goes on.
     *
     * <p>If {@link #start} or {@link #reloaded} is still running, wd interrupts that first, and waits 5 seconds for it.
     */
    void close() throws Exception;
}
