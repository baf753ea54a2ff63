package dev.wdproxy.runtime.assembly;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.wdproxy.runtime.config.ConfigurationException;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A private temporary folder with the archive's contents, so that wd checks exactly the files that it packs. */
final class Staging implements AutoCloseable {
    private static final Pattern SECRET = Pattern.compile(
            "(?i).*\\.(pem|key|keytab|jks|jceks|p12|pfx|env)|id_(rsa|dsa|ecdsa|ed25519)|credentials|state\\.json"
                    + "|(wd|waggle-dance)-(server|federation)\\.ya?ml");

    final Path root = Files.createTempDirectory("wd-assemble");

    /** Each file's permissions, by its path in the archive. */
    final Map<String, Integer> modes = new TreeMap<>();

    private final boolean allowSecrets;

    Staging(boolean allowSecrets) throws IOException {
        this.allowSecrets = allowSecrets;
    }

    /** Copies a folder, following links. Skips hidden files such as {@code .git}, as the plugin loader does. */
    void copyFolder(Path folder, String name) throws IOException {
        try (Stream<Path> walk = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
            for (Path file : walk.filter(path -> !Files.isDirectory(path)).toList()) {
                String within = "/" + folder.relativize(file);
                if (within.contains("/.")) {
                    continue;
                }
                if (!allowSecrets
                        && SECRET.matcher(file.getFileName().toString()).matches()) {
                    throw new ConfigurationException(
                            file + " looks like a secret or like state; move it away, or pass --allow-secrets");
                }
                copy(file, name + within);
            }
        }
    }

    /** Keeps only the executable bit, so that the archive does not depend on anyone's umask. */
    void copy(Path file, String name) throws IOException {
        copy(file, name, Files.isExecutable(file) ? 0755 : 0644);
    }

    void copy(Path file, String name, int mode) throws IOException {
        if (!Files.isRegularFile(file)) {
            throw new ConfigurationException(file + " is missing, or is not a regular file");
        }
        Files.copy(file, place(name, mode));
    }

    void write(String name, byte[] content) throws IOException {
        Files.write(place(name, 0644), content);
    }

    private Path place(String name, int mode) throws IOException {
        Path target = root.resolve(name);
        MoreFiles.createParentDirectories(target);
        modes.put(name, mode);
        return target;
    }

    @Override
    public void close() throws IOException {
        MoreFiles.deleteRecursively(root, RecursiveDeleteOption.ALLOW_INSECURE);
    }
}
