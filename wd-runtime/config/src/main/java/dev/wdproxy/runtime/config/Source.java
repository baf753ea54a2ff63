package dev.wdproxy.runtime.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;

/** Some YAML, and what to call it in messages. */
public interface Source {
    String name();

    InputStream open() throws IOException;

    static Source of(Path file) {
        return new File(file.normalize());
    }

    static Source of(String name, String yaml) {
        return new Text(name, () -> yaml);
    }

    /** YAML that is asked for anew at each reload. */
    static Source of(String name, Supplier<String> yaml) {
        return new Text(name, yaml);
    }

    /** YAML in a file. */
    record File(Path path) implements Source {
        @Override
        public String name() {
            return path.toString();
        }

        @Override
        public InputStream open() throws IOException {
            return Files.newInputStream(path);
        }
    }

    /** YAML in memory. */
    record Text(String name, Supplier<String> yaml) implements Source {
        @Override
        public InputStream open() {
            return new ByteArrayInputStream(yaml.get().getBytes(UTF_8));
        }
    }
}
