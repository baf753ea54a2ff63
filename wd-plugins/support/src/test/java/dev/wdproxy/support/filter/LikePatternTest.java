package dev.wdproxy.support.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.spi.operation.ClientGeneration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LikePatternTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            BEFORE_HIVE_4 | a.*       | a%       | a.*      | true  | ab    | ba
            BEFORE_HIVE_4 | a%_.*     | a\\%\\_% | a%_.*    | true  | a%_b  | axyb
            BEFORE_HIVE_4 | a\\.b.    | a.b_     | a\\.b.   | true  | a.bc  | axbc
            BEFORE_HIVE_4 | .**(+     | %*(+     | .**(+    | true  | a*(+  | a(
            BEFORE_HIVE_4 | a\\b.*    | a_b%     | a.b.*    | false | a\\b  | axb
            BEFORE_HIVE_4 | a\\\\..*  | a___%    | a....*   | false | a\\\\x | a\\x
            HIVE_4        | a.*%      | a.*%     | a\\.*.*  | true  | a.*b  | ab
            HIVE_4        | \\%\\__   | \\%\\__  | %_.      | true  | %_x   | x_x
            HIVE_4        | a_*%      | a_*%     | a...*    | false | ab*   | abc
            HIVE_4        | (?i)a%    | (?i)a%   | .?i)a.*  | false | (?i)a | A
            HIVE_4        | a\\"%     | a__%     | a...*    | false | a\\"  | a"
            UNKNOWN       | a_.*      | a\\_%    | a_.*     | true  | a_b   | ab
            UNKNOWN       | a.%       | a.%      | a\\..*   | true  | a.b   | ab
            UNKNOWN       | ab        | ab       | ab       | true  | ab    | abc
            """)
    void readsAndSpellsEachGenerationsWildcards(
            ClientGeneration client, String text, String hive4, String older, boolean exact, String hit, String miss)
            throws Exception {
        LikePattern pattern = LikePattern.of(text, client);

        assertThat(pattern.spelling(true, '"').text()).isEqualTo(hive4);
        assertThat(pattern.spelling(false, '"')).isEqualTo(new LikePattern.Spelling(older, exact));
        assertThat(pattern.matches(hit)).isTrue();
        assertThat(pattern.matches(miss)).isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "BEFORE_HIVE_4, a%",
        "BEFORE_HIVE_4, a_b",
        "BEFORE_HIVE_4, (?i)a.*",
        "HIVE_4, a.*",
        "UNKNOWN, a%.*",
        "UNKNOWN, a_b",
        "UNKNOWN, a.b"
    })
    void refusesToGuess(ClientGeneration client, String text) {
        assertThatThrownBy(() -> LikePattern.of(text, client)).hasMessageContaining("has no single meaning");
    }
}
