package dev.wdproxy.runtime.server;

import com.google.inject.Guice;
import dev.wdproxy.runtime.config.AdminSettings;
import dev.wdproxy.runtime.config.Configuration;
import dev.wdproxy.runtime.config.Source;
import dev.wdproxy.runtime.config.Sources;
import dev.wdproxy.runtime.lifecycle.Part;
import dev.wdproxy.runtime.lifecycle.Step;
import dev.wdproxy.spi.operation.Operation;
import dev.wdproxy.spi.operation.Operations;
import java.util.List;

/**
 * Loads Jackson, Guice and the table of operations on a second core, while the main thread sets up the command line, the
 * log and the plugins. Nothing waits for it. It must not use a class that has a logger: Log4j is not set up yet.
 */
public final class Preloader {
    private Preloader() {}

    public static void start() {
        if (Runtime.getRuntime().availableProcessors() > 1) {
            Thread thread = new Thread(Preloader::run, "wd-preload");
            thread.setDaemon(true);
            thread.start();
        }
    }

    static void run() {
        AdminSettings.read(new Configuration(Sources.of(Source.of("sample", "server: {port: 0}"))).root());
        Guice.createInjector(binder -> Step.LOGGING.bind(binder).toInstance(new Part() {}));
        // Between them, these reach most of the structs that a client's first calls need.
        for (String name : List.of("get_database", "get_table_req")) {
            Operation operation = Operations.find(name).orElseThrow();
            operation.arguments();
            operation.result();
        }
    }
}
