package dev.wdproxy.distribution.soak;

import dev.wdproxy.distribution.harness.ThriftClient;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TMessage;
import org.apache.thrift.protocol.TMessageType;
import org.apache.thrift.protocol.TProtocol;

/** What clients do, and which answers they may get. Only a metastore with faults may fail, and only in wd's words. */
final class Clients {
    enum Work {
        READ,
        LISTING,
        LARGE_REPLY,
        WRITE,
        GUARDED_TABLES
    }

    /** Guarded listings are so slow that they would crowd out the rest, so they have clients of their own. */
    private static final List<Work> MIX = List.of(Work.READ, Work.LISTING, Work.LARGE_REPLY, Work.WRITE);

    private final int port;
    private final List<Backend> backends;
    private final Backend steady;
    private final Edits edits;
    private final Ledger ledger;
    private final AtomicLong writes = new AtomicLong();

    Clients(int port, List<Backend> backends, Backend steady, Edits edits, Ledger ledger) {
        this.port = port;
        this.backends = backends;
        this.steady = steady;
        this.edits = edits;
        this.ledger = ledger;
    }

    /** Opens a connection, and makes calls on it: one, and then more for as long as it is told to stay. */
    void visit(Random random, BooleanSupplier stay) throws TException {
        String user = pick(Backend.USERS, random);
        try (ThriftClient client = connect(user)) {
            do {
                Work work = random.nextBoolean() ? Work.READ : pick(MIX, random);
                attempt(client, user, work, pick(backends, random));
            } while (stay.getAsBoolean());
        }
    }

    /** Keeps wd busy while the other clients wait for a frozen metastore. */
    void visitSteady(Random random) throws TException, InterruptedException {
        String user = pick(Backend.USERS, random);
        try (ThriftClient client = connect(user)) {
            for (int calls = 1 + random.nextInt(10); calls > 0; calls--) {
                attempt(client, user, Work.READ, steady);
            }
        }
        // The fake keeps each call until the next audit.
        Thread.sleep(10);
    }

    void visitWide(Random random) throws TException, InterruptedException {
        String user = pick(Backend.USERS, random);
        try (ThriftClient client = connect(user)) {
            attempt(client, user, Work.GUARDED_TABLES, pick(backends, random));
        }
        Thread.sleep(random.nextInt(100));
    }

    /** Only a metastore that has answered has last known names. */
    void listAsEveryUser() throws TException {
        for (String user : Backend.USERS) {
            try (ThriftClient client = connect(user)) {
                list(client);
            }
        }
    }

    /** Leaves in the middle of a request, before the reply, or after its first bytes. */
    void vanish(Random random) throws TException, InterruptedException {
        try (ThriftClient client = connect(pick(Backend.USERS, random))) {
            int moment = random.nextInt(3);
            if (moment == 0) {
                TProtocol out = client.getOutputProtocol();
                out.writeMessageBegin(new TMessage("add_partition", TMessageType.CALL, 1));
                out.getTransport().flush();
            } else {
                client.send_get_partitions(pick(backends, random).database(), "large", (short) -1);
            }
            if (moment == 2) {
                client.getInputProtocol().readMessageBegin();
            }
        }
        ledger.count("vanished");
        Thread.sleep(random.nextInt(40));
    }

    /** Whether every kind of call works on every metastore. */
    boolean allWorks() throws TException {
        String user = Backend.USERS.get(0);
        try (ThriftClient client = connect(user)) {
            for (Backend backend : backends) {
                for (Work work : Work.values()) {
                    if (!attempt(client, user, work, backend)) {
                        return false;
                    }
                }
            }
            return true;
        }
    }

    private boolean attempt(ThriftClient client, String user, Work work, Backend backend) throws TException {
        try {
            switch (work) {
                case READ -> read(client, user, backend);
                case LISTING -> list(client);
                case LARGE_REPLY -> readLarge(client, backend);
                case WRITE -> write(client, user, backend);
                case GUARDED_TABLES -> listTables(client, backend);
            }
            ledger.count(work + " answered");
            return true;
        } catch (MetaException | TApplicationException e) {
            boolean mayFail = work != Work.LISTING && !backend.equals(steady);
            if (!mayFail || !String.valueOf(e.getMessage()).startsWith("wd could not complete")) {
                ledger.violation(work + " on " + backend.name + " failed: " + e);
            }
            ledger.count(work + " failed");
            return false;
        }
    }

    private void read(ThriftClient client, String user, Backend backend) throws TException {
        Table table = client.get_table_req(new GetTableRequest(backend.database(), user))
                .getTable();
        ledger.expect(
                "table",
                Arrays.asList(
                        table.getDbName(),
                        table.getTableName(),
                        table.getParameters().get("origin")),
                List.of(backend.database(), user, backend.name));
    }

    /** A metastore with faults is listed all the same. During an edit, a listing follows one file or the other. */
    private void list(ThriftClient client) throws TException {
        Edits.Period start = edits.period();
        List<String> found = client.get_all_databases().stream().sorted().toList();
        boolean drafts = switch (edits.since(start)) {
            case SHOWN -> true;
            case HIDDEN -> false;
            case EITHER -> found.contains(Backend.DRAFTS);
        };
        List<String> expected = backends.stream()
                .flatMap(backend -> Stream.of("default", "sales", Backend.WIDE, Backend.DRAFTS)
                        .filter(name -> drafts || !name.equals(Backend.DRAFTS))
                        .map(name -> backend.prefix + name))
                .sorted()
                .toList();
        ledger.expect("listing", found, expected);
    }

    private void listTables(ThriftClient client, Backend backend) throws TException {
        List<String> found = client.get_all_tables(backend.prefix + Backend.WIDE);
        List<String> expected = backend.publicTables();
        if (!found.equals(expected)) {
            ledger.violation("tables of %s: expected the %d public ones, found %d"
                    .formatted(backend.name, expected.size(), found.size()));
        }
    }

    private void readLarge(ThriftClient client, Backend backend) throws TException {
        List<Partition> partitions = client.get_partitions(backend.database(), "large", (short) -1);
        long right = partitions.stream()
                .filter(partition -> partition.getDbName().equals(backend.database()))
                .map(partition -> partition.getValues().get(0))
                .filter(value -> value.startsWith(backend.name))
                .distinct()
                .count();
        ledger.expect("partitions", partitions.size(), Backend.PARTITIONS);
        ledger.expect("right partitions", (int) right, Backend.PARTITIONS);
    }

    private void write(ThriftClient client, String user, Backend backend) throws TException {
        String id = backend.name + "-" + user + "-" + writes.incrementAndGet();
        StorageDescriptor storage = new StorageDescriptor(
                List.of(), null, null, null, false, 0, new SerDeInfo(), List.of(), List.of(), Map.of());
        Partition added =
                client.add_partition(new Partition(List.of(id), backend.database(), "writes", 0, 0, storage, Map.of()));
        backend.confirm(id);
        ledger.expect("added partition", added.getValues(), List.of(id));
    }

    ThriftClient connect(String user) throws TException {
        ThriftClient client = ThriftClient.connect(port);
        client.set_ugi(user, List.of());
        return client;
    }

    private static <T> T pick(List<T> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }
}
