package dev.wdproxy.distribution.benchmark;

import dev.wdproxy.distribution.harness.Build;
import dev.wdproxy.distribution.harness.Folders;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The program behind wd-distribution/benchmark. A new workload or target needs its class and an entry here. */
@Command(name = "benchmark", description = "Measures the packaged wd beside a plain TCP relay.", sortOptions = false)
public final class Benchmark implements Callable<Integer> {
    private static final List<Workload> WORKLOADS = List.of(new GetTable(), new ManyPartitions());

    @Option(names = "--workloads", split = ",", paramLabel = "NAME", description = "Default: ${DEFAULT-VALUE}.")
    List<String> workloads = WORKLOADS.stream().map(Workload::name).toList();

    @Option(names = "--targets", split = ",", paramLabel = "NAME", description = "Default: ${DEFAULT-VALUE}.")
    List<String> targets = targets("").stream().map(Target::name).toList();

    @Option(names = "--rounds", description = "Rounds that count. Default: ${DEFAULT-VALUE}.")
    int rounds = 5;

    @Option(names = "--warmup-rounds", description = "Rounds before those. Default: ${DEFAULT-VALUE}.")
    int warmupRounds = 3;

    @Option(names = "--seconds", description = "A target's turn in a round. Default: ${DEFAULT-VALUE}.")
    double seconds = 4;

    @Option(names = "--wd-java-opts", paramLabel = "TEXT", description = "JAVA_OPTS for wd, such as a profiler's.")
    String wdJavaOptions = "";

    @Option(names = "--no-build", description = "Use the archive of the last build.")
    boolean readByTheScript;

    @Option(names = "--help", usageHelp = true, description = "Show this text.")
    boolean help;

    public static void main(String[] args) {
        System.exit(new CommandLine(new Benchmark()).execute(args));
    }

    private static List<Target> targets(String wdJavaOptions) {
        return List.of(new Direct(), new Relay(), new PackagedWd(wdJavaOptions));
    }

    @Override
    public Integer call() throws Exception {
        if (rounds < 1 || warmupRounds < 0 || !(seconds > 0)) {
            throw usageError("--rounds and --seconds must be above 0, and --warmup-rounds at least 0");
        }
        List<Workload> chosenWorkloads = choose("workload", workloads, WORKLOADS, Workload::name);
        List<Target> chosenTargets = choose("target", targets, targets(wdJavaOptions), Target::name);
        Schedule schedule = new Schedule(warmupRounds, rounds, Duration.ofNanos((long) (seconds * 1e9)));

        System.out.printf(
                "Java %s, %s on %s, %d cores. Medians of %d rounds of %s s, after %d to warm up.%n",
                Runtime.version(),
                System.getProperty("os.name"),
                System.getProperty("os.arch"),
                Runtime.getRuntime().availableProcessors(),
                rounds,
                seconds,
                warmupRounds);
        for (Workload workload : chosenWorkloads) {
            System.out.printf("%n%s: %s; proxies have -Xmx%s%n", workload.name(), workload.title(), workload.heap());
            Path folder = Folders.recreate(Build.target().resolve("benchmark").resolve(workload.name()));
            System.out.print(Report.table(workload.unit(), schedule.run(workload, chosenTargets, folder)));
        }
        return 0;
    }

    private static <T> List<T> choose(String kind, List<String> names, List<T> known, Function<T, String> nameOf) {
        List<String> knownNames = known.stream().map(nameOf).toList();
        for (String name : names) {
            if (!knownNames.contains(name)) {
                throw usageError("No " + kind + " is called " + name + ". There are " + String.join(", ", knownNames));
            }
        }
        return known.stream().filter(item -> names.contains(nameOf.apply(item))).toList();
    }

    private static CommandLine.ParameterException usageError(String message) {
        return new CommandLine.ParameterException(new CommandLine(new Benchmark()), message);
    }
}
