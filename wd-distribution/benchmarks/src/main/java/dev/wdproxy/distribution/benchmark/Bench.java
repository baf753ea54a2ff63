package dev.wdproxy.distribution.benchmark;

import dev.wdproxy.distribution.harness.Folders;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Callable;

/** Starts one workload's servers, each with a folder of its own, and stops them at its end. */
final class Bench implements AutoCloseable {
    private final List<Target> targets;
    private final Path folder;
    private final Callable<RealBackend> real;
    private final Deque<Runnable> stops = new ArrayDeque<>();
    private int backends;

    Bench(List<Target> targets, Path folder, Callable<RealBackend> real) {
        this.targets = targets;
        this.folder = folder;
        this.real = real;
    }

    /** Those that the user chose and that suit the workload. */
    List<Target> targets() {
        return targets;
    }

    Path folder() {
        return folder;
    }

    CannedBackend canned() throws IOException, InterruptedException {
        return canned(2, Duration.ZERO);
    }

    CannedBackend canned(int ports, Duration listingDelay) throws IOException, InterruptedException {
        return canned(ports, listingDelay, 0);
    }

    CannedBackend canned(int ports, Duration listingDelay, int moreDatabases) throws IOException, InterruptedException {
        CannedBackend backend =
                CannedBackend.start(ports, listingDelay, moreDatabases, folder.resolve("backend-" + ++backends));
        stops.push(backend::close);
        return backend;
    }

    /** A link to a port, on which every byte takes this long in each direction. */
    Link link(int port, Duration delay) throws IOException {
        Link link = new Link(port, delay);
        stops.push(link::close);
        return link;
    }

    /** It is slow to start, so all workloads share one. */
    RealBackend real() throws Exception {
        return real.call();
    }

    List<Endpoint> startAll(Setup setup) throws IOException, InterruptedException {
        List<Endpoint> endpoints = new ArrayList<>();
        for (Target target : targets) {
            endpoints.add(start(target, setup, target.name()));
        }
        return endpoints;
    }

    /** The caller may close it early, and then use the name again. */
    Endpoint start(Target target, Setup setup, String folderName) throws IOException, InterruptedException {
        Endpoint endpoint = target.start(setup, Folders.recreate(folder.resolve(folderName)));
        stops.push(endpoint::close);
        return endpoint;
    }

    @Override
    public void close() {
        stops.forEach(Runnable::run);
    }
}
