package dev.wdproxy.plugin.pushdown.filter;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.spi.operation.ClientGeneration;
import dev.wdproxy.spi.partition.PartitionKey;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PartitionFilterTest {
    private static final List<String> NUMBERED =
            IntStream.range(0, 10_000).mapToObj(n -> "s=a/k=" + n).toList();

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            decimal(5,2) | k > 2                                | 2.50                    | 2.00
            bigint       | `K` == -9223372036854775808          | -9223372036854775808    | 0
            int          | k in (7, 8)                          | 007                     | 70
            int          | k = 'NULL'                           | NULL                    | 0
            int          | k != 'NULL'                          | 0                       | NULL
            int          | k != 1                               | 0                       | NULL
            int          | k = 1 or k = 2 and s = 'b'           | 1                       | 2
            int          | (struct(s, k)) in (const struct('a', 1), struct('b', 2))     | 1 | 2
            int          | (struct(s, k)) not in (const struct('a', 1), struct('b', 2)) | 2 | 1
            date         | k > 2024-02-01                       | 2024-10-1               | 2024-1-31
            timestamp    | k > 2024-02-01 10:00:00              | 2024-02-01 10%3A00%3A00.5 | 2024-02-01 10%3A00%3A00.0
            timestamp    | timestamp '2024-02-01 10:00:00' = k  | 2024-02-01 10%3A00%3A00.0 | NULL
            varchar(2)   | k > 'B'                              | NULL                    | A
            char(3)      | k = 'a '                             | a                       | ab
            string       | k = 2024-02-01                       | 2024-02-01              | 2024-2-1
            string       | k = 'a\\'b'                          | a%5C%27b                | a%27b
            """)
    void comparesAsTheKeysType(String type, String filter, String matching, String other) throws InexactException {
        assertThat(parse(type, filter).select(List.of("s=a/k=" + other, "s=a/k=" + matching), 2))
                .containsExactly("s=a/k=" + matching);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            BEFORE_HIVE_4 | int     | k > 1 extra               | 'extra' is unexpected
            BEFORE_HIVE_4 | int     | (k > 1                    | ends too soon
            BEFORE_HIVE_4 | int     | k > 1.5                   | at character 6
            BEFORE_HIVE_4 | int     | k > 99999999999999999999  | is unexpected
            BEFORE_HIVE_4 | int     | k = '1'                   | cannot be compared
            BEFORE_HIVE_4 | int     | k like '1.*'              | cannot be compared
            BEFORE_HIVE_4 | int     | other = 1                 | 'other' is no partition key
            BEFORE_HIVE_4 | string  | k > 1                     | cannot be compared
            BEFORE_HIVE_4 | string  | k = 'open                 | not closed
            BEFORE_HIVE_4 | double  | k > 1                     | cannot be compared
            BEFORE_HIVE_4 | date    | k = '2023-02-29'          | cannot be compared
            BEFORE_HIVE_4 | string  | k like 'a%'               | no single meaning
            BEFORE_HIVE_4 | string  | k like 'a_b'              | no single meaning
            BEFORE_HIVE_4 | string  | k like '(?i)a.*'          | no single meaning
            HIVE_4        | string  | k like 'a.*'              | no single meaning
            """)
    void givesUpWhereItCannotBeExact(ClientGeneration client, String type, String filter, String reason) {
        assertThatThrownBy(() -> parse(type, filter, client))
                .isInstanceOf(InexactException.class)
                .hasMessageContaining(reason);
    }

    @Test
    void givesUpOnAValueThatIsNotOfItsType() {
        assertThatThrownBy(() -> parse("int", "k > 1").select(List.of("s=a/k=two"), 1))
                .hasMessageContaining("not of its type");
    }

    @Test
    void pushesOnlyPlainEqualitiesThatEveryMatchHas() throws InexactException {
        assertThat(parse("string", "(s = 'a' and k = 'b')").pushed().filter()).isEqualTo("s = \"a\" and k = \"b\"");
        for (String filter : List.of(
                "s = 'a' or k = 1",
                "s != 'a'",
                "s = 'a+'",
                "s = ''",
                "s in ('a', 'b+')",
                "s not in ('a', 'b')",
                "s > 'a'",
                "k = 7")) {
            assertThat(parse("int", filter).pushed().isEmpty()).as(filter).isTrue();
        }
    }

    @Test
    void pushesShortListsAsOneListingForEachCombination() throws InexactException {
        PushedPart both =
                parse("string", "(s = 'a' or s = 'b') and k in ('x', 'y')").pushed();
        assertThat(both.listings())
                .containsExactly(List.of("a", "x"), List.of("a", "y"), List.of("b", "x"), List.of("b", "y"));
        assertThat(both.filter()).isEqualTo("(s = \"a\" or s = \"b\") and (k = \"x\" or k = \"y\")");

        assertThat(parse("string", "s in ('a', 'b', 'c') and k in ('x', 'y', 'z')")
                        .pushed()
                        .listings())
                .containsExactly(List.of("a", ""), List.of("b", ""), List.of("c", ""));
        assertThat(parse("string", "s = 'a' and s in ('a', 'b')").pushed().listings())
                .containsExactly(List.of("a", ""));
    }

    @Test
    void boundsDepthLengthAndWork() throws InexactException {
        assertThat(parse("int", nested(ConditionBuilder.MAX_DEPTH)).select(NUMBERED, 9))
                .containsExactly("s=a/k=1");
        assertThatThrownBy(() -> parse("int", nested(100_000))).hasMessageContaining("deep");
        assertThatThrownBy(() -> parse("int", "k = 1" + " ".repeat(PartitionFilter.MAX_LENGTH)))
                .hasMessageContaining("longer than");
        assertThatThrownBy(() -> parse("int", chain("k < %d", " or ")).select(NUMBERED, 1))
                .hasMessageContaining("comparisons");
    }

    /** Item by item, each of these would be ten times over the bound on comparisons. */
    @Test
    void looksUpLongListsAndChainsAtOnce() throws InexactException {
        for (String filter :
                List.of("(k) in (" + chain("%d", ",") + ")", chain("(k = %d)", " or "), chain("k != %d", " and "))) {
            assertThat(parse("int", filter).select(NUMBERED, Long.MAX_VALUE)).hasSize(5_000);
        }
    }

    private static String chain(String item, String separator) {
        return IntStream.range(0, 50_000)
                .mapToObj(n -> item.replace("%d", String.valueOf(2 * n)))
                .collect(joining(separator));
    }

    private static String nested(int depth) {
        return "(".repeat(depth) + "k = 1" + ")".repeat(depth);
    }

    private static PartitionFilter parse(String type, String filter) throws InexactException {
        return parse(type, filter, ClientGeneration.BEFORE_HIVE_4);
    }

    private static PartitionFilter parse(String type, String filter, ClientGeneration client) throws InexactException {
        List<PartitionKey> keys = List.of(
                PartitionKey.of(0, new FieldSchema("s", "string", null)),
                PartitionKey.of(1, new FieldSchema("k", type, null)));
        return new PartitionFilter(List.of(filter), keys, "NULL", client);
    }
}
