package dev.wdproxy.runtime.config;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * All that a configuration is read from.
 *
 * @param files the server file and the federation file; a key may stand in either
 * @param overrides from {@code --key=value}, which outrank everything
 * @param systemProperties outrank the files, and fill placeholders
 * @param environment fills placeholders
 */
public record Sources(
        List<Source> files,
        Map<String, String> overrides,
        Map<String, String> systemProperties,
        Map<String, String> environment) {

    /** These variables and overrides, with other files. */
    public Sources with(List<? extends Source> others) {
        return new Sources(List.copyOf(others), overrides, systemProperties, environment);
    }

    /** One file may be named as both the server file and the federation file, by the same path or by two. */
    public Sources withoutRepeats() {
        List<Source> distinct = new ArrayList<>();
        for (Source file : files) {
            if (distinct.stream().noneMatch(earlier -> isSame(earlier, file))) {
                distinct.add(file);
            }
        }
        return with(distinct);
    }

    private static boolean isSame(Source one, Source other) {
        try {
            return (one instanceof Source.File first && other instanceof Source.File second)
                    ? Files.isSameFile(first.path(), second.path())
                    : one.equals(other);
        } catch (IOException reportedWhenItIsRead) {
            return false;
        }
    }

    public static Sources of(Source... files) {
        return new Sources(List.of(files), Map.of(), Map.of(), Map.of());
    }
}
