package dev.wdproxy.distribution.benchmark;

/**
 * Something that a turn measures: one row of a workload's table.
 *
 * @param format how {@link String#format} shows a value
 * @param compared whether the table also has its ratios between targets
 */
record Figure(String label, String format, boolean compared) {
    static Figure compared(String label, String format) {
        return new Figure(label, format, true);
    }

    static Figure plain(String label, String format) {
        return new Figure(label, format, false);
    }
}
