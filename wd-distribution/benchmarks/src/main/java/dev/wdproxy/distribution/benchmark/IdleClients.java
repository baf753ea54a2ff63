package dev.wdproxy.distribution.benchmark;

import dev.wdproxy.distribution.harness.ThriftClient;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TException;

/** What an open connection costs while it does nothing. */
final class IdleClients implements Workload {
    private static final int CLIENTS = 5_000;

    /** It has 1,000 threads, and serves no client beyond them. */
    private static final int WAGGLE_DANCE_CLIENTS = 900;

    /** More than a pool has connections, since users don't share them. */
    private static final int USERS = 100;

    private static final Figure OPEN = Figure.plain("Clients", "%,.0f");
    private static final Figure RESIDENT = Figure.plain("Resident memory, MB", "%,.0f");
    private static final Figure BACKEND = Figure.plain("Connections to a metastore", "%,.0f");

    @Override
    public String name() {
        return "idle-clients";
    }

    @Override
    public String title() {
        return "5,000 idle clients, of " + USERS + " users, that have each made a call";
    }

    @Override
    public boolean suits(String target) {
        return Target.federates(target);
    }

    @Override
    public List<Goal> goals() {
        return List.of(
                Goal.of("Under 700 MB", RESIDENT, megabytes -> megabytes < 700).inEveryRound(),
                Goal.of("At most 64 connections to a metastore", BACKEND, connections -> connections <= 64)
                        .inEveryRound());
    }

    @Override
    public Results run(Bench bench, Schedule schedule) throws Exception {
        CannedBackend backend = bench.canned();
        return schedule.atMost(0, 2).run(bench.targets(), Target::name, target -> {
            int count = target.name().equals(WaggleDance.NAME) ? WAGGLE_DANCE_CLIENTS : CLIENTS;
            List<ThriftClient> clients = new ArrayList<>();
            try (Endpoint endpoint = bench.start(target, backend.setup(), target.name())) {
                try {
                    Table expected = backend.table(endpoint.database());
                    for (int i = 0; i < count; i++) {
                        ThriftClient client = ThriftClient.connect(endpoint.port());
                        clients.add(client);
                        client.set_ugi("user" + i * USERS / count, List.of("analysts"));
                        Reads.table(client, expected);
                    }
                    Sample sample = new Sample()
                            .with(OPEN, count)
                            .with(RESIDENT, endpoint.idleResidentMegabytes())
                            .with(BACKEND, mostConnections(backend));
                    // A proxy that saved memory by dropping clients fails here.
                    for (ThriftClient client : clients) {
                        Reads.table(client, expected);
                    }
                    return sample;
                } finally {
                    clients.forEach(ThriftClient::close);
                }
            }
        });
    }

    private static double mostConnections(CannedBackend backend) throws TException {
        long most = 0;
        for (int port : backend.ports()) {
            most = Math.max(most, backend.connections(port));
        }
        return (double) most;
    }
}
