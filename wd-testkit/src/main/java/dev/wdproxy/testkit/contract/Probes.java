package dev.wdproxy.testkit.contract;

import static java.util.Objects.requireNonNull;

import dev.wdproxy.runtime.message.ByteCall;
import dev.wdproxy.runtime.message.Session;
import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.Chain;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.spi.connect.Endpoint;
import dev.wdproxy.spi.operation.Operation;
import dev.wdproxy.testkit.contract.Client.End;
import dev.wdproxy.testkit.contract.Observation.Arrival;
import dev.wdproxy.testkit.contract.Value.Struct;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/** A link at each end of the chain. They know whose call they see, which a metastore behind a pool would not. */
final class Probes {
    private final Map<Session, Client> clients = new ConcurrentHashMap<>();
    private final Map<Operation, TException> failures = new ConcurrentHashMap<>();
    private volatile @Nullable Client newest;

    /** The next connection that makes a call is this client's. */
    void expect(Client client) {
        newest = client;
    }

    /** The latest failure of an operation, which the client of a one-way call does not hear of. */
    @Nullable
    TException takeFailure(Operation operation) {
        return failures.remove(operation);
    }

    /** The given plugins, between the probes and under the alias. */
    List<Plugin> around(List<Plugin> plugins, Alias alias) {
        Set<String> names = plugins.stream().map(Plugin::name).collect(Collectors.toSet());
        List<Plugin> all = new ArrayList<>(plugins);
        all.add(new Placed(
                "contract-front", names, Set.of(), context -> context.intercept(Stage.OBSERVE, this::enter)));
        all.add(new Placed("contract-back", Set.of(), names, context -> {
            context.actAsWritePolicy();
            context.addNaming(context.metastores().get(0), alias);
            context.intercept(Stage.CONNECT, this::leave);
        }));
        return all;
    }

    private Reply enter(Call call, Chain chain) throws TException {
        Client client =
                clients.computeIfAbsent(((ByteCall) call).exchange().session(), first -> requireNonNull(newest));
        client.reached(End.AHEAD_OF_PLUGINS);
        try {
            return chain.proceed(call);
        } catch (TException e) {
            client.failed(e);
            failures.put(call.operation(), e);
            throw e;
        }
    }

    private Reply leave(Call call, Chain chain) throws TException {
        ByteCall bytes = (ByteCall) call;
        Client client = clients.get(bytes.exchange().session());
        if (client != null) {
            Endpoint endpoint = bytes.route().endpoint();
            client.arrived(new Arrival(
                    call.metastore().orElseThrow().name(),
                    endpoint == null ? Endpoint.MAIN : endpoint.name(),
                    call.operation(),
                    Struct.of(bytes.bytes().toArray(), call.operation().arguments())));
            client.reached(End.BEHIND_PLUGINS);
        }
        return chain.proceed(call);
    }
}
