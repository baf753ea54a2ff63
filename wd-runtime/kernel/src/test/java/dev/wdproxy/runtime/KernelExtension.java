package dev.wdproxy.runtime;

import dev.wdproxy.runtime.config.Source;
import dev.wdproxy.runtime.config.Sources;
import dev.wdproxy.spi.Caller;
import dev.wdproxy.testkit.FakeFederation;
import java.net.InetAddress;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.thrift.TException;

/** The kernel in front of fakes, with no port. It starts on first use. */
public final class KernelExtension extends FakeFederation<KernelExtension> {
    private Proxy running;

    public synchronized Proxy start() {
        if (running == null) {
            List<Source> files = List.of(
                    Source.of("server.yml", this::serverYaml), Source.of("federation.yml", this::federationYaml));
            running = Proxy.start(new Sources(files, Map.of(), Map.of(), variables()), installed(), home());
        }
        return running;
    }

    public void reload() {
        start().reload();
    }

    @Override
    public synchronized void stop() {
        if (running != null) {
            running.close();
            running = null;
        }
    }

    /** A new session from loopback, with no user. */
    public Iface client() {
        return start().client(new Caller(Optional.empty(), List.of(), Optional.of(InetAddress.getLoopbackAddress())));
    }

    /** A new session that has claimed a user, as Hive's clients do. */
    public Iface client(String user, String... groups) throws TException {
        Iface client = client();
        client.set_ugi(user, List.of(groups));
        return client;
    }
}
