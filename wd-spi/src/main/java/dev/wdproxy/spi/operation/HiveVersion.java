package dev.wdproxy.spi.operation;

import java.util.List;

/** The releases of Hive whose metastore interfaces differ, oldest first. */
public enum HiveVersion {
    V2_3("2.3"),
    V3_1("3.1"),
    V4_0_0("4.0.0"),
    V4_0_1("4.0.1"),
    V4_1("4.1"),
    V4_2("4.2");

    private final String label;

    HiveVersion(String label) {
        this.label = label;
    }

    /**
     * Parses a version such as {@code 3.1}, or a release of one such as {@code 3.1.3}.
     *
     * @throws IllegalArgumentException if it is no known version
     */
    public static HiveVersion parse(String label) {
        for (HiveVersion version : values()) {
            if (version.label.equals(label) || label.startsWith(version.label + ".")) {
                return version;
            }
        }
        throw new IllegalArgumentException("expected one of " + List.of(values()));
    }

    public boolean isAtLeast(HiveVersion other) {
        return compareTo(other) >= 0;
    }

    @Override
    public String toString() {
        return label;
    }
}
