package dev.wdproxy.runtime.config.yaml;

/** A line of a source, from 1; 0 where there are no lines, as on the command line. */
public record Location(String source, int line) {
    @Override
    public String toString() {
        return line == 0 ? source : source + ":" + line;
    }
}
