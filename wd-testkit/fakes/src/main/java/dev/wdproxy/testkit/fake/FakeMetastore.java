package dev.wdproxy.testkit.fake;

import dev.wdproxy.spi.operation.HiveVersion;
import dev.wdproxy.testkit.fake.hive.Metastore;
import dev.wdproxy.testkit.fake.hive.Session;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.jspecify.annotations.Nullable;

/**
 * An in-memory Hive metastore on a loopback socket, which records the calls it receives and misbehaves on request. It
 * decodes with Hive's generated classes and shares no wire code with the proxy. Any thread may call any method.
 *
 * <p>It holds catalogs, databases, tables, partitions, statistics, constraints, functions, roles, grants, locks,
 * transactions and notifications. It has no files and cannot read partition expressions; those calls, and the other
 * methods, answer only when {@linkplain #on scripted}. Error messages are close to Hive's, but not all the same.
 *
 * <pre>{@code
 * try (FakeMetastore fake = FakeMetastore.builder().database("sales", db -> db.table("orders")).start()) {
 *     fake.on("get_table_req").times(1).dropBefore();
 *     // connect to fake.uri(), then look at fake.receivedCalls()
 * }
 * }</pre>
 */
public final class FakeMetastore implements AutoCloseable {
    private final HiveVersion version;
    private final Build build;
    private final Metastore metastore;
    private final Iface direct;
    private final Scripts scripts = new Scripts();
    private final CallLog calls = new CallLog();
    private final Listener listener;

    private FakeMetastore(Builder builder) {
        version = builder.version;
        Set<String> lacking = new HashSet<>(builder.lacking);
        if (builder.early != null) {
            lacking.addAll(builder.early.lacking());
        }
        build = new Build(version, builder.early, lacking, builder.reported);
        metastore = new Metastore(version);
        direct = metastore.serve(new Session());
        for (DatabaseSeed database : builder.databases) {
            database.createIn(direct);
        }
        Encoding encoding = new Encoding(builder.framed, builder.compact);
        listener = new Listener(
                (socket, id) -> new Connection(id, build, metastore, encoding, scripts, calls).serve(socket));
        listener.open();
    }

    public static Builder builder() {
        return new Builder();
    }

    public HiveVersion version() {
        return version;
    }

    /**
     * Restarts it with another {@code metastore.catalog.default}, which is created if need be. What it holds stays in its
     * catalog, and the builder's databases are in {@code hive}.
     */
    public void defaultCatalog(String name) {
        metastore.setDefaultCatalog(name);
        restart();
    }

    /** {@code thrift://127.0.0.1:PORT}, the same after a restart. */
    public String uri() {
        return "thrift://127.0.0.1:" + port();
    }

    public int port() {
        return listener.port();
    }

    /**
     * The same state, in process, for arranging and inspecting it. These calls are neither recorded nor scripted, work
     * while the fake is stopped, and may use methods that its version lacks.
     */
    public Iface direct() {
        return direct;
    }

    /**
     * A client for one thread, in process. Unlike {@link #direct}, it meets all that one on the socket would: the
     * version's methods and quirks, scripts, and the record, in which its connection is 0. It outlasts {@link #stop}.
     */
    public Iface client() throws TException {
        Connection connection = new Connection(0, build, metastore, new Encoding(false, false), scripts, calls);
        return new ThriftHiveMetastore.Client(new TBinaryProtocol(new InProcessTransport(connection)));
    }

    /**
     * The calls that arrived, oldest first, without {@linkplain ReceivedCall#isHousekeeping() housekeeping}, and without
     * those on the socket of methods that the fake lacks: wd tries each such method once.
     */
    public List<ReceivedCall> receivedCalls() {
        return calls.known().stream().filter(call -> !call.isHousekeeping()).toList();
    }

    /** The calls that arrived, oldest first. A call is listed before it is answered, whatever its outcome. */
    public List<ReceivedCall> allReceivedCalls() {
        return calls.all();
    }

    public void clearReceivedCalls() {
        calls.clear();
    }

    /** Connections open now. The fake notices that a client has gone a moment after it closes. */
    public int openConnections() {
        return listener.openConnections();
    }

    /** Connections accepted so far, across restarts. */
    public int acceptedConnections() {
        return listener.acceptedConnections();
    }

    /**
     * Begins a script for one method.
     *
     * @throws IllegalArgumentException if no version of Hive has this method
     */
    public Script on(String method) {
        return new Script(scripts, RemoteMethod.named(method));
    }

    /** Begins a script for all methods, housekeeping included. */
    public Script onEveryCall() {
        return new Script(scripts, null);
    }

    /** Forgets every script, and lets frozen and delayed calls go on. */
    public void clearFaults() {
        scripts.clear();
    }

    /** Closes the port and every connection. A call that is frozen or delayed is never applied. */
    public void stop() {
        listener.close();
    }

    /** Stops if running, then listens on the same port, with the same state, scripts and recorded calls. */
    public void restart() {
        listener.close();
        listener.open();
    }

    @Override
    public void close() {
        stop();
    }

    @Override
    public String toString() {
        return "fake Hive " + version + " at " + uri();
    }

    /** Describes a fake. For one thread. Each {@link #start()} makes an independent one, with the database {@code default}. */
    public static final class Builder {
        private final List<DatabaseSeed> databases = new ArrayList<>();
        private HiveVersion version = HiveVersion.V4_1;
        private final Set<String> lacking = new HashSet<>();
        private @Nullable EarlyRelease early;
        private @Nullable String reported;
        private boolean framed;
        private boolean compact;

        private Builder() {}

        /** Whose methods and quirks the fake has; Hive 4.1 by default. */
        public Builder version(HiveVersion version) {
            this.version = version;
            early = null;
            return this;
        }

        /** Makes it a release before 2.3. Its {@link FakeMetastore#version()} is 2.3, as wd also takes it to be. */
        public Builder release(EarlyRelease release) {
            version = HiveVersion.V2_3;
            early = release;
            return this;
        }

        /** Takes methods away from its version. With {@link #reporting}, that makes a vendor's build. */
        public Builder lacking(String... methods) {
            Stream.of(methods).map(method -> RemoteMethod.named(method).name()).forEach(lacking::add);
            return this;
        }

        /** Its answer to {@code getVersion}, such as {@code 3.1.3000}. */
        public Builder reporting(String text) {
            reported = text;
            return this;
        }

        /** As {@code hive.metastore.thrift.framed.transport.enabled}. */
        public Builder framed() {
            framed = true;
            return this;
        }

        /** As {@code hive.metastore.thrift.compact.protocol.enabled}. */
        public Builder compact() {
            compact = true;
            return this;
        }

        public Builder database(String name) {
            return database(name, database -> {});
        }

        /** Adds a database, or adds to one that is already there, such as {@code default}. */
        public Builder database(String name, Consumer<DatabaseSeed> contents) {
            DatabaseSeed database = new DatabaseSeed(name);
            contents.accept(database);
            databases.add(database);
            return this;
        }

        /**
         * Starts listening on a free port.
         *
         * @throws IllegalArgumentException if Hive would refuse the contents
         */
        public FakeMetastore start() {
            return new FakeMetastore(this);
        }
    }
}
