package dev.wdproxy.runtime.cli;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TSocket;

/**
 * Starts {@code serve} on loopback, makes one call and exits, so that the JVM can archive the classes of a start. {@code
 * bin/wd archive-classes} runs it. It uses none of the operator's files, metastores or state.
 */
public final class TrainingRun {
    private static final InetAddress HOST = InetAddress.getLoopbackAddress();
    private static final Duration RETRY_DELAY = Duration.ofMillis(50);
    private static final int ATTEMPTS = 2400;

    private TrainingRun() {}

    /** Takes an empty folder, and then any {@code --key=value} that the installed plugins require. */
    public static void main(String[] args) {
        // The installed file may name the log files of a running wd.
        System.setProperty("log4j2.configurationFile", "classpath:dev/wdproxy/runtime/assembly/log4j2.xml");
        try {
            train(Path.of(args[0]), List.of(args).subList(1, args.length));
            System.exit(Exit.OK);
        } catch (IOException | TException e) {
            System.err.println("wd: " + e);
            System.exit(Exit.FAILURE);
        }
    }

    private static void train(Path folder, List<String> overrides) throws IOException, TException {
        int thrift;
        int http;
        int down;
        try (ServerSocket first = freePort();
                ServerSocket second = freePort();
                ServerSocket third = freePort()) {
            thrift = first.getLocalPort();
            http = second.getLocalPort();
            down = third.getLocalPort();
        }
        String keys = """
                port: %2$s
                bind-address: %1$s
                server: {port: %3$s, address: %1$s}
                primary-meta-store: {name: a, remote-meta-store-uris: 'thrift://%1$s:%4$s'}
                """.formatted(HOST.getHostAddress(), thrift, http, down);
        // An assembled installation may have no router, or one with other keys.
        if (Files.isDirectory(new Installation().home().resolve("plugins/database-resolver"))) {
            keys += """
                    database-resolution: PREFIXED
                    federated-meta-stores: [{name: b, remote-meta-store-uris: 'thrift://%s:%s'}]
                    """.formatted(HOST.getHostAddress(), down);
        }
        Path file = Files.writeString(folder.resolve("wd.yml"), keys);
        List<String> command =
                new ArrayList<>(List.of("serve", Installation.FEDERATION + "=" + file, "--state-dir=" + folder));
        command.addAll(overrides);
        // If the start fails, this thread ends the process with the reason.
        new Thread(() -> Main.main(command.toArray(String[]::new))).start();

        connect(http).close();
        try (TSocket socket = new TSocket(connect(thrift))) {
            ThriftHiveMetastore.Client client = new ThriftHiveMetastore.Client(new TBinaryProtocol(socket));
            client.set_ugi("wd", List.of());
            client.get_table_req(new GetTableRequest("b_default", "any"));
        } catch (MetaException metastoreIsDown) {
            // The call has been through the whole chain, which is all that it is for.
        }
    }

    private static ServerSocket freePort() throws IOException {
        return new ServerSocket(0, 1, HOST);
    }

    private static Socket connect(int port) throws IOException {
        for (int attempt = 1; ; attempt++) {
            try {
                return new Socket(HOST, port);
            } catch (IOException notYet) {
                if (attempt == ATTEMPTS) {
                    throw notYet;
                }
                Uninterruptibles.sleepUninterruptibly(RETRY_DELAY);
            }
        }
    }
}
