package dev.wdproxy.distribution.state;

import java.io.IOException;
import org.junit.jupiter.api.Tag;

@Tag("full")
class PostgresStateIT extends JdbcStateSuite {
    PostgresStateIT() throws IOException {
        super(new Postgres());
    }
}
