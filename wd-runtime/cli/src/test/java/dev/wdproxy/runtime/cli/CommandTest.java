package dev.wdproxy.runtime.cli;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a folder, and each class an installation. */
abstract class CommandTest {
    /** For commands that contact no metastore. */
    static final String PRIMARY = "primary-meta-store:\n  name: a\n  remote-meta-store-uris: thrift://localhost:9083\n";

    @TempDir
    static Path home;

    @TempDir
    Path folder;

    Shell shell;

    @BeforeAll
    static void install() throws Exception {
        Shell.install(home);
    }

    @BeforeEach
    void openShell() {
        shell = new Shell(home, folder);
    }

    static List<String> texts(JsonNode array, String field) {
        return array.valueStream().map(item -> item.path(field).asText()).toList();
    }
}
