package dev.wdproxy.runtime.plugin;

/** Some work that may throw anything. */
@FunctionalInterface
public interface Task {
    void run() throws Exception;
}
