package dev.wdproxy.runtime.task;

/** Some work that may throw anything. */
@FunctionalInterface
public interface Task {
    void run() throws Exception;
}
