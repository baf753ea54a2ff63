package dev.wdproxy.runtime.location;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wdproxy.spi.Reservation;
import dev.wdproxy.spi.Target;
import dev.wdproxy.support.storage.Folder;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class FolderIndexTest {
    private static final long LIMIT = 1 << 20;

    private long reserved;
    private final FolderIndex index = new FolderIndex(new Reservation() {
        @Override
        public boolean tryResize(long bytes) {
            reserved = bytes <= LIMIT ? bytes : reserved;
            return bytes <= LIMIT;
        }

        @Override
        public void close() {
            reserved = 0;
        }
    });

    private static Owner owner(String database, @Nullable String table, String location) {
        return new Owner(new Target("hive", database, table, true), at(location));
    }

    private static Folder at(String location) {
        return Folder.parse(location).orElseThrow();
    }

    @Test
    void defaultFoldersTakeNoMemory() {
        index.setWarehouses(List.of(owner("default", null, "s3://w/")));
        String unique = "-" + "a1".repeat(16);

        assertThat(IntStream.range(0, 50_000)
                        .allMatch(i -> index.add(owner("d" + i, null, "s3a://w/d" + i + ".db"))
                                && index.add(owner("d" + i, "t", "s3a://w/d" + i + ".db/t" + unique))))
                .isTrue();

        assertThat(reserved).isZero();
        assertThat(index.enclosing(at("s3://w/d7.db/t"))).contains(owner("d7", null, "s3://w/d7.db"));
    }

    @Test
    void aTableThatItsDatabaseLeavesBehindIsKept() {
        Owner table = owner("hr", "t", "s3://old/hr/t");
        for (String database : List.of("s3://old/hr", "s3://new/hr")) {
            index.beginScan();
            assertThat(index.add(owner("hr", null, database)) && index.add(table))
                    .isTrue();
            index.endScan();
        }

        assertThat(index.enclosing(table.folder())).containsExactly(table);
    }

    @Test
    void customFoldersCountAgainstTheBudgetUntilAScanMissesThem() {
        long kept = IntStream.range(0, 10_000)
                .filter(i -> index.add(owner("d", "t" + i, "s3://b/x/" + i)))
                .count();
        assertThat(kept).isBetween(2_000L, 3_000L);
        assertThat(reserved).as("leaves room for plugins").isEqualTo(LIMIT / 2);
        assertThat(index.below(at("s3://b/x")).count()).isEqualTo(kept);
        assertThat(index.below(at("s3://other/x"))).isEmpty();
        assertThat(index.enclosing(at("s3://b/x/1/day=1"))).containsExactly(owner("d", "t1", "s3://b/x/1"));

        index.beginScan();
        assertThat(index.add(owner("d", "t1", "s3://b/x/1"))).isTrue();
        index.endScan();

        assertThat(index.below(at("s3://b"))).containsExactly(owner("d", "t1", "s3://b/x/1"));
        assertThat(reserved).isBetween(1L, LIMIT / 10);
    }
}
