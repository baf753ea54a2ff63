package dev.wdproxy.testkit;

import dev.wdproxy.testkit.sample.RawClient;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.thrift.TConfiguration;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TSocket;
import org.jspecify.annotations.NullMarked;

/**
 * A {@link FakeFederation} behind a wd with ports, and clients for them.
 *
 * @param <S> the subclass, so that calls can be chained
 */
@NullMarked
public abstract class ServedFederation<S extends ServedFederation<S>> extends FakeFederation<S> {
    /** The keys that put wd on free ports of loopback. */
    protected static final Map<String, String> FREE_PORTS =
            Map.of("port", "0", "bind-address", "127.0.0.1", "server.port", "0", "server.address", "127.0.0.1");

    private static final int CLIENT_TIMEOUT_MILLIS = 60_000;

    /** For subclasses. */
    protected ServedFederation() {}

    /** The Thrift port. It starts wd, unless that is running. */
    public abstract int port();

    /** Opens the HTTP ports, unless that is done, and returns their addresses: the main one first. */
    public abstract List<InetSocketAddress> httpAddresses();

    /**
     * Opens the HTTP ports, unless that is done, and returns the address of a plugin's own. Configure that port as 0.
     *
     * @param portKey what the plugin passed to {@code PluginContext.httpPort}
     */
    public abstract InetSocketAddress httpAddress(String portKey);

    /** A new connection of Hive's generated client, with no user. */
    public ThriftHiveMetastore.Client client() throws TException {
        TConfiguration unlimited = new TConfiguration(Integer.MAX_VALUE, Integer.MAX_VALUE, 64);
        TSocket socket = closeLater(new TSocket(unlimited, "127.0.0.1", port(), CLIENT_TIMEOUT_MILLIS));
        socket.open();
        return new ThriftHiveMetastore.Client(new TBinaryProtocol(socket));
    }

    /** A new connection that has claimed a user, as Hive's clients do. */
    public ThriftHiveMetastore.Client client(String user, String... groups) throws TException {
        ThriftHiveMetastore.Client client = client();
        client.set_ugi(user, List.of(groups));
        return client;
    }

    /** A new connection that sends any method with any bytes. */
    public RawClient rawClient() throws TException {
        return closeLater(new RawClient(port()));
    }

    /** Sends a GET to the HTTP port, which opens on first use. Status polling starts with it. */
    public HttpResponse<String> http(String path) throws IOException, InterruptedException {
        return http(path, request -> request);
    }

    /** Sends any request to the HTTP port. */
    public HttpResponse<String> http(String path, UnaryOperator<HttpRequest.Builder> request)
            throws IOException, InterruptedException {
        return send(httpAddresses().get(0), path, request);
    }

    /** Sends any request to a plugin's own HTTP port. See {@link #httpAddress}. */
    public HttpResponse<String> http(String portKey, String path, UnaryOperator<HttpRequest.Builder> request)
            throws IOException, InterruptedException {
        return send(httpAddress(portKey), path, request);
    }

    private static HttpResponse<String> send(
            InetSocketAddress port, String path, UnaryOperator<HttpRequest.Builder> request)
            throws IOException, InterruptedException {
        URI uri = URI.create("http://127.0.0.1:" + port.getPort() + path);
        HttpClient client = HttpClient.newBuilder()
                .proxy(HttpClient.Builder.NO_PROXY)
                .version(HttpClient.Version.HTTP_1_1)
                .build();
        return client.send(request.apply(HttpRequest.newBuilder(uri)).build(), HttpResponse.BodyHandlers.ofString());
    }
}
