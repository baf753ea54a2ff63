package dev.wdproxy.distribution.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wdproxy.distribution.harness.Build;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;

class DifferencesTest {
    @Test
    void theDocsShowTheTableThatTheSuiteAllows() throws IOException {
        assertThat(Files.readAllLines(Build.module().resolveSibling("docs/compatibility.md")).stream()
                        .dropWhile(line -> !line.equals("## Differences"))
                        .dropWhile(line -> !line.startsWith("|---"))
                        .skip(1)
                        .takeWhile(line -> line.startsWith("|")))
                .containsExactlyElementsOf(
                        Differences.ALL.stream().map(Difference::row).toList());
    }
}
