package dev.wdproxy.runtime.config;

import java.util.List;

/** wd cannot start as it is set up. The message lists every mistake, one a line. */
public final class ConfigurationException extends RuntimeException {
    private final List<String> problems;

    public ConfigurationException(String problem) {
        this(List.of(problem));
    }

    public ConfigurationException(List<String> problems) {
        super(
                problems.size() == 1
                        ? problems.get(0)
                        : problems.size() + " mistakes in the configuration:\n  " + String.join("\n  ", problems));
        this.problems = List.copyOf(problems);
    }

    public List<String> problems() {
        return problems;
    }
}
