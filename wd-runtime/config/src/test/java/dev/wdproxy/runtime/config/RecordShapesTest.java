package dev.wdproxy.runtime.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.wdproxy.spi.config.Default;
import java.util.AbstractList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Only a record's components and canonical constructor count, whatever else would mean something to Jackson. */
class RecordShapesTest {
    // The methods throw to show that binding never calls them.
    @SuppressWarnings("DoNotCallSuggester")
    public record Busy(@JsonProperty("other") int max, boolean isOn, String xAxis, String URL) {
        public Busy() {
            this(-1, false, "", "");
        }

        @JsonCreator
        public Busy(String text, int a, int b, int c, int d) {
            this();
        }

        public static Busy valueOf(String text) {
            throw new AssertionError();
        }

        public void setMax(int value) {
            throw new AssertionError();
        }

        public void setMax(Class<?> value) {
            throw new AssertionError();
        }

        public void setMax(List<String> value) {
            throw new AssertionError();
        }

        public List<String> getMax() {
            throw new AssertionError();
        }
    }

    private record Single(String name) {}

    private record Empty() {}

    /** Its accessors fit the interface, for which Jackson has a deserializer. */
    private record Pair(String getKey, String getValue) implements Map.Entry<String, String> {
        @Override
        public String setValue(String value) {
            throw new UnsupportedOperationException();
        }
    }

    private record Parts(Single single, Optional<Empty> empty, List<Pair> pairs) {}

    /** A single value to wd, and a collection to Jackson. */
    static final class Letters extends AbstractList<Character> {
        private final String text;

        private Letters(String text) {
            this.text = text;
        }

        public static Letters parse(String text) {
            return new Letters(text);
        }

        @Override
        public Character get(int index) {
            return text.charAt(index);
        }

        @Override
        public int size() {
            return text.length();
        }
    }

    record Words(Letters first, @Default("a,b") Letters second, List<Letters> more) {}

    @Test
    void otherConstructorsMethodsAndAnnotationsHaveNoEffect() {
        assertThat(read(Busy.class, "{max: 1, is-on: yes, x-axis: x, url: u}")).isEqualTo(new Busy(1, true, "x", "u"));
    }

    @Test
    void aRecordMayHaveOneComponentOrNoneAndAnyInterface() {
        assertThat(read(Parts.class, "{single.name: a, empty: {}, pairs: [{get-key: k, get-value: v}]}"))
                .isEqualTo(new Parts(new Single("a"), Optional.of(new Empty()), List.of(new Pair("k", "v"))));
    }

    @Test
    void aClassWithAParserIsASingleValueEvenIfItIsACollection() {
        Words words = read(Words.class, "{first: xy, more: [z]}");

        assertThat(words.first()).containsExactly('x', 'y');
        assertThat(words.second()).containsExactly('a', ',', 'b');
        assertThat(words.more()).containsExactly(Letters.parse("z"));
        assertThatThrownBy(() -> read(Words.class, "")).hasMessageContaining("first: is required");
    }

    private static <T extends Record> T read(Class<T> type, String yaml) {
        Configuration configuration = new Configuration(Sources.of(Source.of("f.yml", yaml)));
        try {
            return configuration.root().read(type);
        } finally {
            configuration.reportUnknownKeys();
            configuration.problems().throwIfAny();
        }
    }
}
