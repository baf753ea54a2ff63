package dev.wdproxy.distribution.soak;

import dev.wdproxy.spi.operation.HiveVersion;
import dev.wdproxy.testkit.fake.FakeMetastore;
import dev.wdproxy.testkit.fake.ReceivedCall;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.add_partition_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_table_req_args;
import org.apache.thrift.TException;

/** A fake metastore, and the audit of what reached it. Each read and write names the user who must arrive with it. */
final class Backend implements AutoCloseable {
    static final List<String> USERS = List.of("alice", "bob", "carol");
    static final int PARTITIONS = 500;

    /** A database that edits hide and show. */
    static final String DRAFTS = "drafts";

    /** A database of many tables, of which a guard shows those that start with "public_". */
    static final String WIDE = "wide";

    private static final int STORED_TABLES = 1_000;

    final String name;
    final String prefix;
    final FakeMetastore fake;

    private final Ledger ledger;
    private volatile List<String> wideTables = tables(STORED_TABLES);
    private final Set<String> arrived = new HashSet<>();
    private final Set<String> confirmed = ConcurrentHashMap.newKeySet();

    Backend(String name, String prefix, HiveVersion version, Ledger ledger) {
        this.name = name;
        this.prefix = prefix;
        this.ledger = ledger;
        fake = FakeMetastore.builder()
                .version(version)
                .database("sales", database -> {
                    USERS.forEach(user -> database.table(user, table -> table.parameter("origin", name)));
                    database.table("writes", table -> table.partitionKey("id", "string"));
                    database.table("large", table -> {
                        table.partitionKey("id", "string");
                        IntStream.range(0, PARTITIONS).forEach(i -> table.partition(name + i));
                    });
                })
                .database(DRAFTS)
                .database(WIDE, database -> wideTables.forEach(database::table))
                .start();
    }

    /** Lists more tables than are quick to create. Clearing the fake's faults would undo it. */
    void listTables(int count) {
        wideTables = tables(count);
        fake.on("get_all_tables").answer(arguments -> wideTables);
    }

    List<String> publicTables() {
        return wideTables.stream().filter(name -> name.startsWith("public_")).toList();
    }

    private static List<String> tables(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> (i % 10 == 0 ? "private_" : "public_") + "daily_orders_" + i)
                .sorted()
                .toList();
    }

    /** As clients know it. */
    String database() {
        return prefix + "sales";
    }

    void confirm(String write) {
        confirmed.add(write);
    }

    /** Checks and forgets the recorded calls. None may arrive meanwhile. */
    void auditCalls() {
        for (ReceivedCall call : fake.receivedCalls()) {
            if (call.arguments() instanceof get_table_req_args read) {
                ledger.expect(
                        "user of a read on " + name, call.user(), read.getReq().getTblName());
            } else if (call.arguments() instanceof add_partition_args write) {
                String id = write.getNew_part().getValues().get(0);
                ledger.expect(
                        "metastore and user of a write",
                        name + "-" + call.user(),
                        id.substring(0, id.lastIndexOf('-')));
                if (!arrived.add(id)) {
                    ledger.violation("write " + id + " arrived twice");
                }
            }
        }
        fake.clearReceivedCalls();
    }

    void auditWrites() throws TException {
        Set<String> stored = new HashSet<>(fake.direct().get_partition_names("sales", "writes", (short) -1));
        confirmed.stream()
                .filter(id -> !stored.contains("id=" + id))
                .forEach(id -> ledger.violation("write " + id + " was confirmed and is missing"));
    }

    @Override
    public void close() {
        fake.close();
    }
}
