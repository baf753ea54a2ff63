package dev.wdproxy.distribution.clients;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wdproxy.distribution.harness.Clients;
import dev.wdproxy.distribution.harness.HiveRelease;
import dev.wdproxy.distribution.harness.SqlSession;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** An Iceberg writer that goes through wd, and one that is connected directly to the table's owner. */
class IcebergRaceIT {
    private static final int ROUNDS = 8;

    /** Hive 3.1 ignores the condition on an alter, so there the lock is all that a commit has. */
    @Test
    void noCommitIsLostOnHive31() throws Exception {
        race(new Route(HiveRelease.V4_0, HiveRelease.V3_1));
    }

    @Test
    @Tag("full")
    void noCommitIsLostOnHive23() throws Exception {
        race(new Route(HiveRelease.V4_0, HiveRelease.V2_3));
    }

    @Test
    @Tag("full")
    void noCommitIsLostOnHive40() throws Exception {
        race(new Route(HiveRelease.V3_1, HiveRelease.V4_0));
    }

    private static void race(Route route) throws Exception {
        Estate estate = Estate.shared();
        String ownName = estate.createDatabase(route.owner());
        String owner = estate.metastore(route.owner()).uri();
        // Iceberg does not link against Hive 4's client, and Hive 2's cannot load a table from Hive 4 without wd.
        HiveRelease client = route.owner() == HiveRelease.V4_0 ? HiveRelease.V3_1 : route.owner();
        try (SqlSession writers = Clients.icebergRace(client, estate.folder("iceberg"))) {
            writers.connect(estate.wd(route.primary()).uri());

            List<String> files = writers.sql("%s.t %s %s.t %s".formatted(route.name(ownName), owner, ownName, ROUNDS));

            assertThat(files)
                    .containsExactlyInAnyOrderElementsOf(IntStream.range(0, ROUNDS)
                            .boxed()
                            .flatMap(round -> Stream.of("proxied-" + round, "direct-" + round))
                            .toList());
        }
    }
}
