package dev.wdproxy.runtime.plugin;

/** Some work that may throw anything. */
@FunctionalInterface
interface Task {
    void run() throws Exception;
}
