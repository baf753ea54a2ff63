package dev.wdproxy.distribution.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.common.base.Splitter;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A real server or client, described by a folder of src/software: a POM, and any sources to compile against it. Maven
 * fetches it on first use, and again when the folder changes.
 */
public record Software(String name) {
    static final Path SOURCES = Build.module().resolve("src/software");
    private static final Path CACHE = Build.target().resolve("software");

    /** The folder's own classes and files first, so that they can stand in for a library's, then its jars. */
    public List<Path> classPath() throws IOException, InterruptedException {
        // One Maven at a time, in this JVM and among JVMs: its local repository is not safe for two.
        synchronized (Software.class) {
            Files.createDirectories(CACHE);
            try (FileChannel lock = FileChannel.open(CACHE.resolve("lock"), CREATE, WRITE)) {
                lock.lock();
                Path stamp = output().resolve(fingerprint() + ".done");
                if (!Files.exists(stamp) || !jars().stream().allMatch(Files::exists)) {
                    fetch();
                    Files.createFile(stamp);
                }
                List<Path> classPath = new ArrayList<>(List.of(output().resolve("classes")));
                classPath.addAll(jars());
                return classPath;
            }
        }
    }

    private void fetch() throws IOException, InterruptedException {
        Folders.recreate(output());
        ProcessBuilder maven = new ProcessBuilder(Build.maven("compile"))
                .directory(SOURCES.resolve(name).toFile());
        maven.environment().put("JAVA_HOME", Jvm.HOME.toString());
        Child.run("Fetching " + name, maven, output().resolve("maven.log"));
    }

    private List<Path> jars() throws IOException {
        return Splitter.on(File.pathSeparatorChar)
                .omitEmptyStrings()
                .splitToStream(Files.readString(output().resolve("classpath.txt")))
                .map(Path::of)
                .toList();
    }

    private String fingerprint() throws IOException {
        Hasher hasher = Hashing.sha256().newHasher().putBytes(Files.readAllBytes(SOURCES.resolve("pom.xml")));
        try (Stream<Path> tree = Files.walk(SOURCES.resolve(name))) {
            for (Path file : tree.filter(Files::isRegularFile).sorted().toList()) {
                hasher.putString(file.toString(), UTF_8).putBytes(Files.readAllBytes(file));
            }
        }
        return hasher.hash().toString();
    }

    private Path output() {
        return CACHE.resolve(name);
    }
}
