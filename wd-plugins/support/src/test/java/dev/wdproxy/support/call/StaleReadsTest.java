package dev.wdproxy.support.call;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wdproxy.spi.Call;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.metastore.api.Table;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StaleReadsTest {
    @ParameterizedTest
    @CsvSource({"true,false,false,true", "false,false,false,false", "true,true,false,false", "true,false,true,false"})
    void onlyAnOrdinaryReadMayBeStale(boolean read, boolean authoritative, boolean inTransaction, boolean allowed) {
        Call call = Stubs.of(
                Call.class,
                Map.of("servesRead", read, "isAuthoritative", authoritative, "inTransaction", inTransaction));

        assertThat(StaleReads.areAllowedFor(call)).isEqualTo(allowed);
    }

    @Test
    void aReplyNeedsTablesThatAreAllPlain() {
        Table iceberg = new Table();
        iceberg.putToParameters("metadata_location", "s3://bucket/1.json");

        assertThat(StaleReads.arePlain(List.of(new Table()))).isTrue();
        assertThat(StaleReads.arePlain(List.of(new Table(), iceberg))).isFalse();
        assertThat(StaleReads.arePlain(List.of())).isFalse();
    }
}
