package dev.wdproxy.distribution.packages;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wdproxy.distribution.harness.Build;
import java.io.IOException;
import java.nio.file.Files;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** wd's defaults, as the reference of its configuration gives them. */
final class Defaults {
    private Defaults() {}

    static int number(String key) throws IOException {
        Matcher row = Pattern.compile("\\| `" + Pattern.quote(key) + "` \\| `(\\d+)` ")
                .matcher(Files.readString(Build.module().resolveSibling("docs/configuration.md")));
        assertThat(row.find()).as("a default for " + key).isTrue();
        return Integer.parseInt(row.group(1));
    }
}
