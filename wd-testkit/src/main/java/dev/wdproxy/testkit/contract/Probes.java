package dev.wdproxy.testkit.contract;

import static java.util.Objects.requireNonNull;

import dev.wdproxy.runtime.message.ByteCall;
import dev.wdproxy.runtime.message.Session;
import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.Chain;
import dev.wdproxy.spi.FrontDoor;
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
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/** An interceptor at each end of the chain. Unlike a metastore behind a pool, they can tell which client made a call. */
final class Probes {
    private final Map<Session, Client> clients = new ConcurrentHashMap<>();
    private final Map<Operation, TException> failures = new ConcurrentHashMap<>();
    private volatile @Nullable Client newest;

    /** Attributes the next new connection to this client. */
    void expect(Client client) {
        newest = client;
    }

    /** The latest failure of an operation. The client of a one-way call is never told of it. */
    @Nullable
    TException takeFailure(Operation operation) {
        return failures.remove(operation);
    }

    /** The given plugins, between the probes and under the alias. */
    List<Plugin> around(List<Plugin> plugins, Alias alias) {
        Set<String> names = plugins.stream().map(Plugin::name).collect(Collectors.toSet());
        List<Plugin> all = new ArrayList<>(plugins);
        all.add(new InlinePlugin("contract-front", names, Set.of(), context -> {
            // A plugin's HTTP handlers do not start without some way to authenticate.
            context.addAuthenticator(credentials -> Optional.empty());
            context.intercept(Stage.OBSERVE, this::enter);
        }));
        all.add(new InlinePlugin("contract-back", Set.of(), names, context -> {
            context.actAsWritePolicy();
            context.addNaming(context.metastores().get(0), alias);
            context.intercept(Stage.CONNECT, this::leave);
        }));
        return all;
    }

    private Reply enter(Call call, Chain chain) throws TException {
        if (!call.frontDoor().equals(FrontDoor.THRIFT)) {
            // A service's own call, which belongs to no client.
            return chain.proceed(call);
        }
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
            Endpoint endpoint = bytes.destination().endpoint();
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
