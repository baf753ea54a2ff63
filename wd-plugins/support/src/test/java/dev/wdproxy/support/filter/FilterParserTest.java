package dev.wdproxy.support.filter;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FilterParserTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            a=1 OR b!='x' and c<=-2                    | (a = NUMBER 1 or (b <> STRING x and c <= NUMBER -2))
            ((a == 1 or a > 2)) and 3 < b              | ((a = NUMBER 1 or a > NUMBER 2) and b > NUMBER 3)
            a between 1 and 2                          | (a >= NUMBER 1 and a <= NUMBER 2)
            a not between 1 and 2                      | (a < NUMBER 1 or a > NUMBER 2)
            (a) in (1, 2)                              | (a = NUMBER 1 or a = NUMBER 2)
            a not in (1, 2)                            | (a <> NUMBER 1 and a <> NUMBER 2)
            (struct(a, b)) in (const struct(1, 2))     | (a = NUMBER 1 and b = NUMBER 2)
            (struct(a, b)) not in (struct(1, 2))       | (a <> NUMBER 1 or b <> NUMBER 2)
            date '2024-1-5' >= date                    | date <= TIME 2024-1-5
            t > 2024-01-05 10:00:00                    | t > TIME 2024-01-05 10:00:00
            `a``b` like "x' or y"                      | a`b LIKE STRING x' or y
            event-day = 'it\\'s'                       | event-day = STRING it\\'s
            col-2 = 1 or 1-x = 2                       | (col-2 = NUMBER 1 or 1-x = NUMBER 2)
            a BETWEEN-2 and-1 or-9 = a                 | ((a >= NUMBER -2 and a <= NUMBER -1) or a = NUMBER -9)
            d > 2024-1-5                               | d > TIME 2024-1-5
            1st = 1                                    | 1st = NUMBER 1
            """)
    void parsesHivesGrammars(String filter, String tree) throws FilterSyntaxException {
        assertThat(show(FilterParser.parse(Token.split(filter), 2))).isEqualTo(tree);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            ~~                         | it ends too soon
            (a = 1                     | it ends too soon
            a = 1 b                    | 'b' is unexpected at character 7
            a = b                      | 'b' is unexpected at character 5
            a > 1.5                    | '.' is unexpected at character 6
            a <=> 1                    | '<=>' is unexpected at character 3
            a = 'x\\'                  | a quote is not closed at character 5
            a = timestamp '2024-01-05' | ''2024-01-05'' is unexpected at character 15
            (((a = 1)))                | its brackets are more than 2 deep
            """)
    void saysWhatIsWrong(String filter, String message) {
        assertThatThrownBy(() -> FilterParser.parse(Token.split(filter), 2)).hasMessage(message);
    }

    @Test
    void withoutEscapesAStringMayEndInABackslash() {
        assertThat(Token.splitWithoutEscapes("a = 'x\\'")).map(Token::value).containsExactly("a", "=", "x\\");
    }

    @Test
    void aHugeTokenNeedsNoStack() {
        for (String part : new String[] {"a-b", "`a`", "\"\\"}) {
            assertThat(Token.split(part.repeat(100_000))).hasSize(1);
        }
    }

    private static String show(FilterNode node) {
        if (node instanceof FilterNode.Junction junction) {
            return junction.parts().stream()
                    .map(FilterParserTest::show)
                    .collect(joining(junction.isAnd() ? " and " : " or ", "(", ")"));
        }
        FilterNode.Comparison test = (FilterNode.Comparison) node;
        return String.join(
                " ", test.key(), test.operator().symbol(), test.kind().name(), test.constant());
    }
}
