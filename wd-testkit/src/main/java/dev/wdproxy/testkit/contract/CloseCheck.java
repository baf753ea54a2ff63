package dev.wdproxy.testkit.contract;

import dev.wdproxy.spi.naming.Names;
import dev.wdproxy.testkit.Threads;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import javax.management.ObjectName;
import org.apache.thrift.TException;

/** After a start, calls, a reload and a stop, none of the plugin's threads, connections, files or MBeans is left. */
final class CloseCheck {
    private static final Path OPEN_FILES = Path.of("/proc/self/fd");

    private CloseCheck() {}

    static void run(PluginContract contract, Findings findings) throws Exception {
        Traffic traffic = new Traffic(contract);
        List<Request> requests = traffic.aimed();
        // What the JDK or a library starts once in a process is no leak.
        Rig.of(contract, traffic).install().runOnce(requests);
        Set<ObjectName> beans = beans();
        // Threads inherit their group, which tells the plugin's from those of other tests and of the author's servers.
        ThreadGroup group = new ThreadGroup("plugin-contract");
        try (Rig rig = Rig.of(contract, traffic)) {
            FutureTask<List<String>> life = new FutureTask<>(() -> live(rig, requests));
            new Thread(group, life, "plugin-contract").start();
            life.get().forEach(findings::add);
            long deadline = System.nanoTime() + contract.grace().toNanos();
            List<String> left = leftovers(rig, group, beans);
            while (!left.isEmpty() && System.nanoTime() - deadline < 0) {
                Threads.pause();
                left = leftovers(rig, group, beans);
            }
            left.forEach(leftover -> findings.add("leaves " + leftover + " behind after close"));
        }
    }

    private static List<String> live(Rig rig, List<Request> requests) throws TException {
        Client client = rig.install().client();
        requests.forEach(client::call);
        rig.proxy.reload();
        requests.forEach(client::call);
        rig.proxy.stop();
        return rig.watch.closeFailures().stream()
                .map(e -> "throws from a close hook: " + e)
                .toList();
    }

    private static List<String> leftovers(Rig rig, ThreadGroup group, Set<ObjectName> beansBefore) throws IOException {
        List<String> left = new ArrayList<>();
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            boolean isShared = thread instanceof ForkJoinWorkerThread worker
                    && worker.getPool().equals(ForkJoinPool.commonPool());
            if (group.parentOf(thread.getThreadGroup()) && !isShared) {
                left.add("the thread " + Names.quoted(thread.getName()));
            }
        }
        if (rig.metastores.stream().anyMatch(metastore -> metastore.openConnections() > 0)) {
            left.add("an open connection to the metastore");
        }
        beans().stream().filter(bean -> !beansBefore.contains(bean)).forEach(bean -> left.add("the MBean " + bean));
        Path home = rig.proxy.home().toRealPath();
        openFiles().stream()
                .filter(file -> file.startsWith(home))
                .forEach(file -> left.add("the open file " + home.relativize(file)));
        return left;
    }

    private static Set<ObjectName> beans() {
        return ManagementFactory.getPlatformMBeanServer().queryNames(null, null);
    }

    /** Only Linux tells. */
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
