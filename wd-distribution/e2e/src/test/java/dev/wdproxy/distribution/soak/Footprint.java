package dev.wdproxy.distribution.soak;

import dev.wdproxy.distribution.harness.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a JVM on Linux holds. The heap is what is live after a full collection. */
record Footprint(long heapKilobytes, long threads, long descriptors) {
    private static final Pattern TOTAL = Pattern.compile("(?m)^Total\\s+\\d+\\s+(\\d+)");

    /** Room for classes that load late, and for threads that linger in their pools. */
    private static final Footprint SLACK = new Footprint(4096, 16, 8);

    static Footprint of(long pid, Path folder) throws IOException, InterruptedException {
        Path process = Path.of("/proc", String.valueOf(pid));
        long threads = entries(process.resolve("task"));
        long descriptors = entries(process.resolve("fd"));
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        Path histogram = folder.resolve("histogram");
        Child.run("jcmd", new ProcessBuilder(jcmd, String.valueOf(pid), "GC.class_histogram"), histogram);
        Matcher total = TOTAL.matcher(Files.readString(histogram));
        if (!total.find()) {
            throw new IOException(histogram + " has no total");
        }
        return new Footprint(Long.parseLong(total.group(1)) / 1024, threads, descriptors);
    }

    boolean isFlatSince(Footprint earlier) {
        return heapKilobytes <= earlier.heapKilobytes + SLACK.heapKilobytes
                && threads <= earlier.threads + SLACK.threads
                && descriptors <= earlier.descriptors + SLACK.descriptors;
    }

    private static long entries(Path directory) throws IOException {
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.count();
        }
    }

    @Override
    public String toString() {
        return heapKilobytes + " KB of heap, " + threads + " threads, " + descriptors + " descriptors";
    }
}
