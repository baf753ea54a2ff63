package dev.wdproxy.testkit.contract;

import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.operation.Operation;
import dev.wdproxy.spi.operation.Operations;
import dev.wdproxy.testkit.ProxyExtension;
import dev.wdproxy.testkit.contract.Value.Struct;
import dev.wdproxy.testkit.sample.SampleMetastore;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.set_ugi_args;
import org.apache.thrift.TException;
import org.apache.thrift.TSerializer;

/** The runtime with its probes, in front of metastores that answer everything. It starts with its first client. */
final class Rig implements AutoCloseable {
    static final String METASTORE = "main";

    final ProxyExtension proxy = new ProxyExtension();
    final Probes probes = new Probes();
    final ContextRecorder recorder = new ContextRecorder();
    final List<SampleMetastore> metastores = List.of(
            proxy.closeLater(new SampleMetastore(Traffic.BYSTANDER)),
            proxy.closeLater(new SampleMetastore(Traffic.BYSTANDER)));

    private final PluginContract contract;
    private final Traffic traffic;

    private Rig(PluginContract contract, Traffic traffic) {
        this.contract = contract;
        this.traffic = traffic;
        answer(result -> result);
    }

    /** Creates a rig with the author's configuration. */
    static Rig of(PluginContract contract, Traffic traffic) {
        Rig rig = new Rig(contract, traffic);
        rig.proxy
                .variable("home", rig.proxy.home().toString())
                .variable("second", rig.metastores.get(1).uri())
                // Its reads would look like the work of any guard.
                .server("check-locations: false", contract.configuration())
                .primary(METASTORE, rig.metastores.get(0).uri(), contract.metastoreKeys());
        return rig;
    }

    /** Installs the plugin and its companions. */
    Rig install() {
        return install(recorder.wrap(contract.plugin()));
    }

    private Rig install(Plugin subject) {
        List<Plugin> plugins = new ArrayList<>(contract.companions());
        plugins.add(subject);
        proxy.plugins(probes.around(plugins, new Alias(contract.database())).toArray(Plugin[]::new));
        return this;
    }

    /** Installs the baseline for comparisons: the same chain, in which the plugin only reads its keys. */
    Rig installMuted() {
        return install(ContextRecorder.muted(contract.plugin()));
    }

    /** From now on, the metastores change their results in this way. */
    Rig answer(UnaryOperator<Struct> change) {
        for (SampleMetastore metastore : metastores) {
            metastore.answerEach(call -> change.apply(traffic.result(call)).bytes());
        }
        return this;
    }

    Client client() throws TException {
        Client client = new Client(proxy.rawClient());
        probes.expect(client);
        Operation setUgi = Operations.named("set_ugi");
        byte[] claim = new TSerializer().serialize(new set_ugi_args(contract.user(), List.of()));
        client.call(new Request(setUgi, Traffic.BYSTANDER, Struct.of(claim, setUgi.arguments())));
        return client;
    }

    /** Makes the calls one after another, and closes. */
    List<Observation> runOnce(List<Request> requests) throws TException {
        try {
            return requests.stream().map(client()::call).toList();
        } finally {
            close();
        }
    }

    @Override
    public void close() {
        proxy.close();
    }
}
