package dev.wdproxy.distribution.soak;

import dev.wdproxy.distribution.harness.Build;
import dev.wdproxy.distribution.harness.Folders;
import dev.wdproxy.distribution.harness.Installation;
import dev.wdproxy.distribution.harness.RunningWd;
import dev.wdproxy.distribution.harness.WdConfig;
import dev.wdproxy.spi.operation.HiveVersion;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.function.BooleanSupplier;
import org.apache.thrift.TException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The program behind wd-distribution/soak. */
@Command(
        name = "soak",
        description = "Keeps the packaged wd under mixed load while metastores fail.",
        sortOptions = false)
public final class Soak implements Callable<Integer> {
    private static final int CLIENTS_OF_A_KIND = 4;
    private static final Duration RECOVERY = Duration.ofSeconds(30);

    /** Longer than the pools keep an idle connection. */
    private static final Duration REST = Duration.ofMillis(2500);

    private static final String SERVER = """
            database-resolution: PREFIXED
            spill.threshold: 16KB
            connection-pool.connect-timeout: 1s
            connection-pool.idle-timeout: 1s
            configuration-properties:
              hive.metastore.client.socket.timeout: 1s
            """;

    /** The steady metastore's latency keeps a busy machine from counting as a fault. */
    private static final String FEDERATION = """
            primary-meta-store:
              name: main
              remote-meta-store-uris: %s
              access-control-type: READ_AND_WRITE_AND_CREATE
            federated-meta-stores:
              - name: legacy
                remote-meta-store-uris: %s
                access-control-type: READ_AND_WRITE_ON_DATABASE_WHITELIST
                writable-database-white-list: [sales]
              - name: steady
                remote-meta-store-uris: %s
                access-control-type: READ_AND_WRITE_ON_DATABASE_WHITELIST
                writable-database-white-list: [sales]
                latency: 30000
            """;

    @Option(names = "--seconds", description = "Time under load. Default: ${DEFAULT-VALUE}.")
    int seconds = 120;

    @Option(names = "--seed", description = "Of the faults and the clients' choices. Default: ${DEFAULT-VALUE}.")
    long seed = 1;

    @Option(names = "--no-build", description = "Use the archive of the last build.")
    boolean readByTheScript;

    @Option(names = "--help", usageHelp = true, description = "Show this text.")
    boolean help;

    private final Ledger ledger = new Ledger();

    private interface Step {
        void take() throws Exception;
    }

    public static void main(String[] args) {
        System.exit(new CommandLine(new Soak()).execute(args));
    }

    @Override
    public Integer call() throws Exception {
        if (seconds < 1 || !Files.isDirectory(Path.of("/proc/self/fd"))) {
            throw new CommandLine.ParameterException(new CommandLine(this), "It takes Linux, and --seconds above 0");
        }
        Path folder = Folders.recreate(Build.target().resolve("soak"));
        List<String> violations = run(folder);
        violations.forEach(violation -> System.out.println("FAILED: " + violation));
        System.out.println((violations.isEmpty() ? "Passed" : "Failed") + ". wd's log is " + folder.resolve("log"));
        return violations.isEmpty() ? 0 : 1;
    }

    /** Returns what went wrong. */
    List<String> run(Path folder) throws Exception {
        try (Backend main = new Backend("main", "", HiveVersion.V4_1, ledger);
                Backend legacy = new Backend("legacy", "legacy_", HiveVersion.V3_1, ledger);
                Backend steady = new Backend("steady", "steady_", HiveVersion.V4_1, ledger);
                RunningWd wd = Installation.unpack(folder)
                        .serve(
                                WdConfig.write(
                                        folder,
                                        SERVER,
                                        FEDERATION.formatted(main.fake.uri(), legacy.fake.uri(), steady.fake.uri())),
                                "-Xmx128m")) {
            List<Backend> backends = List.of(main, legacy, steady);
            Clients clients = new Clients(wd.port(), backends, steady, ledger);
            Random seeds = new Random(seed);
            List<Faults> faults =
                    List.of(new Faults(main, seeds.nextLong(), ledger), new Faults(legacy, seeds.nextLong(), ledger));
            long pid = wd.process().handle().pid();

            load(clients, faults, seeds, Duration.ofSeconds(seconds).dividedBy(4));
            recover(clients, backends);
            Footprint warm = Footprint.of(pid, folder);
            System.out.println("After a quarter: " + warm);

            load(clients, faults, seeds, Duration.ofSeconds(3L * seconds).dividedBy(4));
            recover(clients, backends);
            Footprint last = Footprint.of(pid, folder);
            System.out.println("At the end:      " + last);

            if (!last.isFlatSince(warm)) {
                ledger.violation("wd grew from " + warm + " to " + last);
            }
            ledger.counts().forEach((event, count) -> System.out.printf("%,10d %s%n", count, event));
            return ledger.violations();
        }
    }

    private void load(Clients clients, List<Faults> faults, Random seeds, Duration time) throws InterruptedException {
        long end = System.nanoTime() + time.toNanos();
        BooleanSupplier running = () -> System.nanoTime() - end < 0;
        List<Step> steps = new ArrayList<>();
        faults.forEach(source -> steps.add(source::next));
        for (int i = 0; i < CLIENTS_OF_A_KIND; i++) {
            Random staying = new Random(seeds.nextLong());
            Random passing = new Random(seeds.nextLong());
            steps.add(() -> clients.visit(staying, running));
            steps.add(() -> clients.visit(passing, () -> false));
        }
        Random busy = new Random(seeds.nextLong());
        steps.add(() -> clients.visitSteady(busy));
        Random vanishing = new Random(seeds.nextLong());
        steps.add(() -> clients.vanish(vanishing));

        List<Thread> threads = steps.stream()
                .map(step -> new Thread(() -> repeat(step, running)))
                .toList();
        threads.forEach(Thread::start);
        for (Thread thread : threads) {
            thread.join();
        }
    }

    private void repeat(Step step, BooleanSupplier running) {
        try {
            do {
                step.take();
            } while (running.getAsBoolean());
        } catch (Exception | Error e) {
            ledger.violation(e.toString());
        }
    }

    /** Ends the faults, waits until wd serves every metastore again, lets it come to rest, and audits. */
    private void recover(Clients clients, List<Backend> backends) throws TException, InterruptedException {
        backends.forEach(backend -> backend.fake.clearFaults());
        long deadline = System.nanoTime() + RECOVERY.toNanos();
        while (!clients.allWorks()) {
            if (System.nanoTime() - deadline > 0) {
                ledger.violation("wd did not recover within " + RECOVERY.toSeconds() + " s");
                break;
            }
            Thread.sleep(100);
        }
        Thread.sleep(REST.toMillis());
        for (Backend backend : backends) {
            backend.auditCalls();
            backend.auditWrites();
        }
    }
}
