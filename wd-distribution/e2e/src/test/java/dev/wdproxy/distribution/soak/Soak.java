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
        description = "Keeps the packaged wd under mixed load while metastores fail and its files change.",
        sortOptions = false)
public final class Soak implements Callable<Integer> {
    private static final int CLIENTS_OF_A_KIND = 4;
    private static final int LISTERS = 2;
    private static final int STEADY_TABLES = 50_000;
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
                Backend steady = new Backend("steady", "steady_", HiveVersion.V4_1, ledger)) {
            List<Backend> backends = List.of(main, legacy, steady);
            steady.listTables(STEADY_TABLES);
            Random seeds = new Random(seed);
            Edits edits = new Edits(backends, seeds.nextLong(), ledger);
            WdConfig config = WdConfig.write(folder, SERVER, edits.firstFile());
            try (RunningWd wd = Installation.unpack(folder).serve(config, "-Xmx128m")) {
                Clients clients = new Clients(wd.port(), backends, steady, edits, ledger);
                List<Step> troubles = List.of(
                        new Faults(main, seeds.nextLong(), ledger)::next,
                        new Faults(legacy, seeds.nextLong(), ledger)::next,
                        new GreedyUser(steady, clients, seeds.nextLong(), ledger)::flood,
                        () -> edits.next(config.federation(), wd.port()));
                long pid = wd.process().handle().pid();
                clients.listAsEveryUser();

                load(clients, troubles, seeds, Duration.ofSeconds(seconds).dividedBy(4));
                recover(clients, backends, List.of(main, legacy));
                Footprint warm = Footprint.of(pid, folder);
                System.out.println("After a quarter: " + warm);

                load(clients, troubles, seeds, Duration.ofSeconds(3L * seconds).dividedBy(4));
                recover(clients, backends, List.of(main, legacy));
                Footprint last = Footprint.of(pid, folder);
                System.out.println("At the end:      " + last);

                if (!last.isFlatSince(warm)) {
                    ledger.violation("wd grew from " + warm + " to " + last);
                }
            }
            ledger.counts().forEach((event, count) -> System.out.printf("%,10d %s%n", count, event));
            return ledger.violations();
        }
    }

    private void load(Clients clients, List<Step> troubles, Random seeds, Duration time) throws InterruptedException {
        long end = System.nanoTime() + time.toNanos();
        BooleanSupplier running = () -> System.nanoTime() - end < 0;
        List<Step> steps = new ArrayList<>(troubles);
        for (int i = 0; i < CLIENTS_OF_A_KIND; i++) {
            Random staying = new Random(seeds.nextLong());
            Random passing = new Random(seeds.nextLong());
            steps.add(() -> clients.visit(staying, running));
            steps.add(() -> clients.visit(passing, () -> false));
        }
        for (int i = 0; i < LISTERS; i++) {
            Random listing = new Random(seeds.nextLong());
            steps.add(() -> clients.visitWide(listing));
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
    private void recover(Clients clients, List<Backend> backends, List<Backend> faulty)
            throws TException, InterruptedException {
        faulty.forEach(backend -> backend.fake.clearFaults());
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
