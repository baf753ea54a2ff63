package dev.wdproxy.testkit.fake;

import static dev.wdproxy.spi.operation.HiveVersion.V2_3;
import static dev.wdproxy.spi.operation.HiveVersion.V3_1;
import static dev.wdproxy.spi.operation.HiveVersion.V4_0_1;
import static dev.wdproxy.spi.operation.HiveVersion.V4_1;

import dev.wdproxy.spi.operation.HiveVersion;
import dev.wdproxy.testkit.fake.contract.MetastoreContract;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Nested;

/** The contract that real metastores pass, on the fake of each version. */
class PersonalitiesTest {
    abstract static class OnFake extends MetastoreContract {
        private final FakeMetastore fake;

        OnFake(HiveVersion version) {
            fake = FakeMetastore.builder().version(version).start();
        }

        @Override
        public String uri() {
            return fake.uri();
        }

        @Override
        public HiveVersion version() {
            return fake.version();
        }

        @AfterEach
        void stop() {
            fake.close();
        }
    }

    @Nested
    class Hive23 extends OnFake {
        Hive23() {
            super(V2_3);
        }
    }

    @Nested
    class Hive31 extends OnFake {
        Hive31() {
            super(V3_1);
        }
    }

    @Nested
    class Hive401 extends OnFake {
        Hive401() {
            super(V4_0_1);
        }
    }

    @Nested
    class Hive41 extends OnFake {
        Hive41() {
            super(V4_1);
        }
    }
}
