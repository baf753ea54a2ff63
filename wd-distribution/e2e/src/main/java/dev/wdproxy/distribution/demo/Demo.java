package dev.wdproxy.distribution.demo;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.wdproxy.distribution.harness.Build;
import dev.wdproxy.distribution.harness.Child;
import dev.wdproxy.distribution.harness.Folders;
import dev.wdproxy.distribution.harness.HiveRelease;
import dev.wdproxy.distribution.harness.Installation;
import dev.wdproxy.distribution.harness.Loopback;
import dev.wdproxy.distribution.harness.Parallel;
import dev.wdproxy.distribution.harness.RealMetastore;
import dev.wdproxy.distribution.harness.RunningWd;
import dev.wdproxy.distribution.harness.WdConfig;
import java.io.IOException;
import java.net.BindException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The program behind ./demo. */
@Command(name = "demo", description = "Runs wd in front of two real Hive metastores, until Ctrl-C.")
public final class Demo implements Callable<Integer> {
    private static final HiveRelease PRIMARY = HiveRelease.V3_1;
    private static final HiveRelease LEGACY = HiveRelease.V2_3;

    @Option(names = "--port", description = "wd's port on 127.0.0.1, or 0 for a free one. Default: ${DEFAULT-VALUE}.")
    int port = 48869;

    @Option(names = "--no-build", description = "Use the archive of the last build.")
    boolean readByTheScript;

    @Option(names = "--help", usageHelp = true, description = "Show this text.")
    boolean help;

    private final Path folder =
            Build.target().resolve("demo-" + ProcessHandle.current().pid());
    private volatile boolean failed;

    public static void main(String[] args) {
        System.exit(new CommandLine(new Demo()).execute(args));
    }

    @Override
    public Integer call() throws Exception {
        if (port < 0 || port > 65535) {
            System.err.println("--port must be from 0 to 65535, not " + port + ".");
            return 2;
        }
        try {
            Loopback.listen(port).close();
        } catch (BindException e) {
            System.err.printf(
                    "Cannot listen on port %s: %s. Stop what uses it, or run ./demo --port=PORT.%n",
                    port, e.getMessage());
            return 1;
        }

        Runtime.getRuntime().addShutdownHook(new Thread(this::stop));
        try {
            throw firstToEnd(start()).failure("has stopped");
        } catch (Exception e) {
            // Ctrl-C reaches the servers too, and they may be the first to stop. Then the JVM ends during this pause.
            Uninterruptibles.sleepUninterruptibly(3, SECONDS);
            failed = true;
            System.err.println("\nThe demo failed: " + (e instanceof IOException ? e.getMessage() : e));
            return 1;
        }
    }

    private List<Child> start() throws Exception {
        for (HiveRelease release : List.of(PRIMARY, LEGACY)) {
            Progress.show("Fetching " + release + " (downloaded once)", () -> {
                release.fetch();
                return release;
            });
        }
        List<RealMetastore> metastores = Progress.show(
                "Starting two metastores with sample tables",
                () -> Parallel.run(List.of(
                        () -> metastore(PRIMARY, "primary", SampleTable.CUSTOMERS),
                        () -> metastore(LEGACY, "legacy", SampleTable.ORDERS))));
        RealMetastore primary = metastores.get(0);
        RealMetastore legacy = metastores.get(1);

        WdConfig config = WdConfig.write(folder.resolve("wd"), port, "database-resolution: PREFIXED", """
                primary-meta-store:
                  name: primary
                  remote-meta-store-uris: %s
                  access-control-type: READ_AND_WRITE_AND_CREATE
                federated-meta-stores:
                  - name: legacy
                    remote-meta-store-uris: %s
                    database-prefix: legacy_
                    access-control-type: READ_ONLY
                """.formatted(
                        primary.uri(), legacy.uri()));
        RunningWd wd =
                Progress.show("Starting wd", () -> Installation.unpack(folder).serve(config));
        System.out.print(Welcome.text(wd, primary, legacy, folder));
        return List.of(wd.process(), primary.process(), legacy.process());
    }

    private RealMetastore metastore(HiveRelease release, String name, SampleTable sample) throws Exception {
        RealMetastore metastore = RealMetastore.start(release, folder.resolve(name));
        sample.createOn(metastore);
        return metastore;
    }

    private static Child firstToEnd(List<Child> servers) {
        return (Child) CompletableFuture.anyOf(servers.stream()
                        .map(server -> server.handle().onExit().thenApply(ended -> server))
                        .toArray(CompletableFuture<?>[]::new))
                .join();
    }

    /** The servers would end with this JVM anyway. Ending them first means that none is left when the prompt returns. */
    private void stop() {
        List<ProcessHandle> servers = ProcessHandle.current().children().toList();
        servers.forEach(ProcessHandle::destroyForcibly);
        servers.forEach(server -> server.onExit().join());
        if (!failed) {
            try {
                Folders.delete(folder);
            } catch (IOException e) {
                System.err.println("Cannot delete " + folder + ": " + e);
            }
            System.out.println("\nStopped.");
        }
    }
}
