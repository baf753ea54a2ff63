package dev.wdproxy.spi.naming;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class NamePatternTest {
    @Test
    void matchesWholeNamesInAnyCaseWithoutChangingEscapes() {
        assertThat(NamePattern.anyOf(Stream.of(" Sales ", "HR_.*", "t\\D")
                        .map(NamePattern::parse)
                        .toList()))
                .accepts("sales", "hr_eu", "tx")
                .rejects("sales_eu", "my_hr_eu", "t1");
    }

    @Test
    void aGlobGetsAHint() {
        assertThatThrownBy(() -> NamePattern.parse("*")).hasMessageContaining("write .* for any run");
    }

    @Test
    void quotedTextStaysOnOneLine() {
        assertThat(Names.quoted("a\nb")).isEqualTo("'a\\u000ab'");
        assertThat(Names.quoted("x".repeat(1000))).hasSizeLessThan(300);
    }
}
