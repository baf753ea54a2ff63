package dev.wdproxy.testkit.fake.contract;

import static java.util.Objects.requireNonNull;

import dev.wdproxy.spi.operation.HiveVersion;
import java.util.UUID;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/**
 * What a metastore of a given version does, as JUnit tests. Extend it and say where the metastore is. Each test works
 * in a new database, so one server can serve them all. Its methods run on JUnit's thread, one test at a time.
 */
public abstract class MetastoreContract
        implements ConnectionContract,
                DatabaseContract,
                TableContract,
                PartitionContract,
                TableDetailsContract,
                TransactionContract,
                NotificationContract {
    private String database = "";
    private @Nullable Client client;

    protected MetastoreContract() {}

    /** A {@code thrift://} address that speaks the unframed binary protocol. */
    @Override
    public abstract String uri();

    @Override
    public abstract HiveVersion version();

    /** Override for a server without {@code DbNotificationListener}, or that keeps its events from ordinary users. */
    @Override
    public boolean hasNotifications() {
        return true;
    }

    @Override
    public final Client client() {
        return requireNonNull(client);
    }

    @Override
    public final String db() {
        return database;
    }

    @BeforeEach
    final void createDatabase() throws TException {
        database = "contract_" + UUID.randomUUID().toString().replace("-", "");
        client = Client.to(uri());
        client.create_database(Samples.database(database));
    }

    @AfterEach
    final void disconnect() {
        if (client != null) {
            client.close();
        }
    }
}
