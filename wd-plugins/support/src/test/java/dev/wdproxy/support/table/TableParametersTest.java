package dev.wdproxy.support.table;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.hadoop.hive.metastore.api.Table;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableParametersTest {
    @ParameterizedTest
    @CsvSource({
        "transactional, TRUE, true, false",
        "TRANSACTIONAL, true, true, false",
        "transactional, false, false, false",
        "EXTERNAL, True, false, true",
        "external, true, false, false",
        ", , false, false"
    })
    void onlyTheKeyTransactionalMayBeInAnyCase(String key, String value, boolean transactional, boolean external) {
        Table table = new Table();
        if (key != null) {
            table.putToParameters(key, value);
        }

        assertThat(TableParameters.isTransactional(table)).isEqualTo(transactional);
        assertThat(TableParameters.isTrue(table, "EXTERNAL")).isEqualTo(external);
    }
}
