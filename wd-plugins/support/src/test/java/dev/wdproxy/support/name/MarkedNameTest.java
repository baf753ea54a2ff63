package dev.wdproxy.support.name;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MarkedNameTest {
    @ParameterizedTest
    @CsvSource({
        "sales,,sales",
        "'',,''",
        "@spark#sales,spark,sales",
        "@hive#a*,hive,a*",
        "@hive#,hive,",
        "@hive#!,hive,''"
    })
    void parsesAndFormatsAsHiveDoes(String text, String catalog, String name) {
        assertThat(MarkedName.parse(text)).isEqualTo(new MarkedName(catalog, name));
        assertThat(MarkedName.parse(text).isUnambiguous()).isTrue();
        assertThat(MarkedName.format(catalog, name)).isEqualTo(text);
    }

    @Test
    void bothPartsAreCanonical() {
        assertThat(MarkedName.parse(" @Hive # Sales ")).hasToString("@hive#sales");
    }

    @ParameterizedTest
    @ValueSource(strings = {"@hive", "@hive#@hive#db", "@hive#a#b", "@hive#db!"})
    void aTextThatHiveWouldSplitDifferentlyIsAmbiguous(String text) {
        assertThat(MarkedName.parse(text).isUnambiguous()).isFalse();
    }
}
