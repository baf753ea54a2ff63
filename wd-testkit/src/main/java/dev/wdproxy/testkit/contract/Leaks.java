package dev.wdproxy.testkit.contract;

import dev.wdproxy.spi.naming.Names;
import dev.wdproxy.testkit.Threads;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import javax.management.ObjectName;

/** Finds the threads, connections, ports, files and MBeans that a run of wd has left behind. */
final class Leaks {
    private static final Path OPEN_FILES = Path.of("/proc/self/fd");
    private static final List<Path> SOCKET_TABLES =
            List.of(Path.of("/proc/self/net/tcp"), Path.of("/proc/self/net/tcp6"));
    private static final String LISTENING = "0A";

    /** A waived leak is expected to stay, so the test does not wait the whole grace period for it to end. */
    private static final Duration GRACE_IF_WAIVED = Duration.ofSeconds(1);

    private final Rig rig;
    private final Duration grace;
    private final Set<ObjectName> beansBefore = beans();
    private final Set<Path> openBefore;
    /** Threads inherit their group, which tells the plugin's from those of other tests and of the author's servers. */
    private final ThreadGroup group = new ThreadGroup("plugin-contract");

    Leaks(Rig rig, Duration grace) throws IOException {
        openBefore = Set.copyOf(openFiles());
        this.rig = rig;
        this.grace = grace;
    }

    /** Runs the part of a check whose threads are to be tracked. */
    void track(Callable<?> run) throws InterruptedException, ExecutionException {
        FutureTask<?> task = new FutureTask<>(run);
        new Thread(group, task, "plugin-contract").start();
        task.get();
    }

    /** Reports the threads that have not ended within the grace period. */
    void reportThreads(Findings findings, String when) throws Exception {
        report(this::threads, findings, when);
    }

    /** Reports the connections, ports, open files and MBeans that have not gone within the grace period. */
    void reportResources(Findings findings, String when) throws Exception {
        report(this::resources, findings, when);
    }

    private void report(Callable<List<String>> search, Findings findings, String when) throws Exception {
        long patience = findings.isWaived() ? Math.min(grace.toNanos(), GRACE_IF_WAIVED.toNanos()) : grace.toNanos();
        long deadline = System.nanoTime() + patience;
        List<String> left = search.call();
        while (!left.isEmpty() && System.nanoTime() - deadline < 0) {
            Threads.pause();
            left = search.call();
        }
        left.forEach(leak -> findings.add("leaves " + leak + " behind " + when));
    }

    private List<String> threads() {
        List<String> left = new ArrayList<>();
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            boolean isShared = thread instanceof ForkJoinWorkerThread worker
                    && worker.getPool().equals(ForkJoinPool.commonPool());
            if (group.parentOf(thread.getThreadGroup()) && !isShared) {
                left.add("the thread " + Names.quoted(thread.getName()));
            }
        }
        return left;
    }

    private List<String> resources() throws IOException {
        List<String> left = new ArrayList<>();
        if (rig.metastores.stream().anyMatch(metastore -> metastore.openConnections() > 0)) {
            left.add("an open connection to the metastore");
        }
        beans().stream().filter(bean -> !beansBefore.contains(bean)).forEach(bean -> left.add("the MBean " + bean));
        Path home = rig.proxy.home().toRealPath();
        Map<Path, Integer> ports = listeningPorts();
        for (Path file : openFiles()) {
            if (file.startsWith(home)) {
                left.add("the open file " + home.relativize(file));
            } else if (ports.containsKey(file) && !openBefore.contains(file)) {
                left.add("the listening port " + ports.get(file));
            }
        }
        return left;
    }

    /** The ports on which any process listens, by the name that an open socket has. It is empty except on Linux. */
    private static Map<Path, Integer> listeningPorts() throws IOException {
        Map<Path, Integer> ports = new HashMap<>();
        for (Path table : SOCKET_TABLES) {
            for (String row : Files.isReadable(table) ? Files.readAllLines(table) : List.<String>of()) {
                // Columns 1, 3 and 9 are the local address, the state and the inode.
                String[] columns = row.strip().split(" +", -1);
                if (columns[3].equals(LISTENING)) {
                    String port = columns[1].substring(columns[1].indexOf(':') + 1);
                    ports.put(Path.of("socket:[" + columns[9] + "]"), Integer.parseInt(port, 16));
                }
            }
        }
        return ports;
    }

    private static Set<ObjectName> beans() {
        return ManagementFactory.getPlatformMBeanServer().queryNames(null, null);
    }

    /** The files that this process has open. It is empty except on Linux. */
    private static List<Path> openFiles() throws IOException {
        List<Path> files = new ArrayList<>();
        if (Files.isDirectory(OPEN_FILES)) {
            try (Stream<Path> descriptors = Files.list(OPEN_FILES)) {
                for (Path descriptor : descriptors.toList()) {
                    try {
                        files.add(Files.readSymbolicLink(descriptor));
                    } catch (IOException closedMeanwhile) {
                        // Then it is not left open.
                    }
                }
            }
        }
        return files;
    }
}
