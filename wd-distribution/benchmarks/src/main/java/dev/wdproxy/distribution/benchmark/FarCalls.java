package dev.wdproxy.distribution.benchmark;

import static com.google.common.base.Preconditions.checkState;

import dev.wdproxy.distribution.harness.ThriftClient;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.hive.metastore.api.AlreadyExistsException;
import org.apache.hadoop.hive.metastore.api.DataOperationType;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.LockComponent;
import org.apache.hadoop.hive.metastore.api.LockLevel;
import org.apache.hadoop.hive.metastore.api.LockRequest;
import org.apache.hadoop.hive.metastore.api.LockResponse;
import org.apache.hadoop.hive.metastore.api.LockState;
import org.apache.hadoop.hive.metastore.api.LockType;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.ShowLocksRequest;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.UnlockRequest;
import org.apache.thrift.TException;

/** A few everyday calls to a real metastore that is far away, where each exchange more than a direct client's shows. */
record FarCalls(String name, String work, List<Goal> goals, List<String> fileKeys, Turn turn) implements Workload {
    private static final int CALLS = 5;
    private static final int POOL = 8;

    /** Makes names that the shared metastore has not seen. */
    private static final AtomicInteger SERIAL = new AtomicInteger();

    static final FarCalls WRITES = new FarCalls("far-writes", "five writes", FarCalls::writes);
    static final FarCalls FAILED_CREATES =
            new FarCalls("far-failures", "five creates of a table that exists", FarCalls::failedCreates);
    static final FarCalls FIRST_READ =
            new FarCalls("far-first-read", "a new user connects, calls `set_ugi` and reads", FarCalls::firstRead);
    static final FarCalls LOCKS = new FarCalls("far-locks", "a lock and an unlock off the primary", FarCalls::locks);

    /** It has no goal: the direct clients keep nine connections, and wd may not. */
    static final FarCalls NINE_USERS = new FarCalls(
            "far-users",
            "nine users read in turn, on a pool of eight",
            List.of(),
            List.of("connection-pool.max-connections: " + POOL),
            FarCalls::nineUsers);

    interface Turn {
        Sample take(FarRoute route, RealBackend backend) throws Exception;
    }

    private FarCalls(String name, String work, Turn turn) {
        this(name, work, List.of(FarRoute.AS_DIRECT), List.of(), turn);
    }

    @Override
    public String title() {
        return FarRoute.TITLE + work;
    }

    @Override
    public boolean suits(String target) {
        return FarRoute.suits(target);
    }

    @Override
    public Results run(Bench bench, Schedule schedule) throws Exception {
        RealBackend backend = bench.real();
        List<FarRoute> routes = FarRoute.startAll(
                bench, backend.metastore().port(), setup -> setup.withFileKeys(fileKeys.toArray(String[]::new)));
        // A turn of nine users is long, and has no goal that needs precision.
        return (goals.isEmpty() ? schedule.atMost(0, 1) : schedule.atMost(2, 5))
                .run(routes, FarRoute::name, route -> turn.take(route, backend));
    }

    private static Sample writes(FarRoute route, RealBackend backend) throws Exception {
        String database = route.endpoint().database();
        String name = "written_" + SERIAL.incrementAndGet();
        Table table = Catalog.table(database);
        table.setTableName(name);
        table.getSd().setLocation("file:" + backend.metastore().warehouse().resolve(name));
        Table altered = table.deepCopy();
        altered.putToParameters("comment", "altered");
        try (ThriftClient client = atWork(route, backend, "alice");
                ThriftClient beside = ThriftClient.connect(backend.metastore().port())) {
            Sample sample = route.measure(() -> {
                client.create_table(table);
                client.add_partition(partition(table, 0));
                client.add_partition(partition(table, 1));
                client.alter_table(database, name, altered);
                client.drop_partition(database, name, List.of(Catalog.value(0)), true);
            });
            Table stored = beside.get_table_req(new GetTableRequest(Catalog.DATABASE, name))
                    .getTable();
            List<String> partitions = beside.get_partition_names(Catalog.DATABASE, name, (short) -1);
            checkState("altered".equals(stored.getParameters().get("comment")), "The alter is lost: %s", stored);
            checkState(partitions.equals(List.of("batch=" + Catalog.value(1))), "The table has %s", partitions);
            return sample;
        }
    }

    private static Partition partition(Table table, int index) {
        Partition partition = Catalog.partition(table.getDbName(), table.getTableName(), index);
        partition.getSd().unsetLocation();
        return partition;
    }

    private static Sample failedCreates(FarRoute route, RealBackend backend) throws Exception {
        Table table = backend.table(route.endpoint().database());
        try (ThriftClient client = atWork(route, backend, "alice")) {
            return route.measure(() -> {
                for (int i = 0; i < CALLS; i++) {
                    checkState(exists(client, table), "A table that exists was created");
                }
            });
        }
    }

    private static boolean exists(ThriftClient client, Table table) throws TException {
        try {
            client.create_table(table);
            return false;
        } catch (AlreadyExistsException expected) {
            return true;
        }
    }

    private static Sample firstRead(FarRoute route, RealBackend backend) throws Exception {
        return route.measure(
                () -> atWork(route, backend, "user" + SERIAL.incrementAndGet()).close());
    }

    private static Sample locks(FarRoute route, RealBackend backend) throws Exception {
        LockComponent component = new LockComponent(
                LockType.EXCLUSIVE, LockLevel.TABLE, route.endpoint().database());
        component.setTablename(Catalog.TABLE);
        component.setOperationType(DataOperationType.NO_TXN);
        try (ThriftClient client = atWork(route, backend, "alice");
                ThriftClient beside = ThriftClient.connect(backend.metastore().port())) {
            Sample sample = route.measure(() -> {
                LockResponse lock = client.lock(new LockRequest(List.of(component), "alice", "localhost"));
                checkState(lock.getState() == LockState.ACQUIRED, "Got %s", lock);
                client.unlock(new UnlockRequest(lock.getLockid()));
            });
            checkState(beside.show_locks(new ShowLocksRequest()).getLocksSize() == 0, "A lock is left");
            return sample;
        }
    }

    private static Sample nineUsers(FarRoute route, RealBackend backend) throws Exception {
        Table table = backend.table(route.endpoint().database());
        List<ThriftClient> clients = new ArrayList<>();
        try {
            for (int user = 0; user <= POOL; user++) {
                clients.add(atWork(route, backend, "user" + user));
            }
            return route.measure(() -> {
                for (ThriftClient client : clients) {
                    Reads.table(client, table);
                }
            });
        } finally {
            clients.forEach(ThriftClient::close);
        }
    }

    /** A client that has read the table, so that wd too has a connection for its user. */
    private static ThriftClient atWork(FarRoute route, RealBackend backend, String user) throws TException {
        ThriftClient client = route.endpoint().connect(user);
        Reads.table(client, backend.table(route.endpoint().database()));
        return client;
    }
}
