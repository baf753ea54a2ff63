package dev.wdproxy.distribution.state;

import java.io.IOException;
import org.junit.jupiter.api.Tag;

@Tag("full")
class MariaDbStateIT extends JdbcStateSuite {
    MariaDbStateIT() throws IOException {
        super(new MariaDb());
    }
}
