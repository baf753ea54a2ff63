package dev.wdproxy.spi.naming;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;

class HivePatternTest {
    private final Random random = new Random(1);

    @Test
    void matchesAsTheRegularExpressionThatHiveMakesOfIt() {
        for (int i = 0; i < 20_000; i++) {
            String pattern = text("ab_*.|", 7);
            String name = text("ab_", 6);
            assertThat(HivePattern.parse(pattern).matches(name))
                    .as("%s on %s", pattern, name)
                    .isEqualTo(name.matches(pattern.replace("*", ".*")));
        }
    }

    @Test
    void theRestAfterAPrefixMatchesExactlyWhatTheWholeDoes() {
        for (int i = 0; i < 20_000; i++) {
            HivePattern pattern = HivePattern.parse(text("ab_**.|", 7));
            String prefix = text("ab_", 3);
            String rest = "a" + text("ab_", 3);
            assertThat(pattern.after(prefix)
                            .filter(after -> after.matches(rest))
                            .isPresent())
                    .as("%s after %s on %s", pattern, prefix, rest)
                    .isEqualTo(pattern.matches(prefix + rest));
        }
    }

    @Test
    void ignoresCaseAndOuterBlanks() {
        assertThat(HivePattern.parse(" B_* ").after("b_")).contains(HivePattern.ALL);
    }

    @Test
    void manyStarsDoNotBacktrack() {
        assertThat(HivePattern.parse("*a".repeat(500) + "b").matches("a".repeat(1000)))
                .isFalse();
    }

    private String text(String alphabet, int maxLength) {
        StringBuilder text = new StringBuilder();
        for (int left = random.nextInt(maxLength + 1); left > 0; left--) {
            text.append(alphabet.charAt(random.nextInt(alphabet.length())));
        }
        return text.toString();
    }
}
