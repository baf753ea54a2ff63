package dev.wdproxy.runtime.config;

/** A line of a source, from 1; 0 where there are no lines, as on the command line. */
record Location(String source, int line) {
    @Override
    public String toString() {
        return line == 0 ? source : source + ":" + line;
    }
}
