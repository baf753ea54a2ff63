package dev.wdproxy.runtime.cli;

import dev.wdproxy.runtime.server.Server;
import dev.wdproxy.spi.connect.MetastoreUris;
import java.net.InetSocketAddress;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.selector.BasicContextSelector;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "serve", description = "Runs the proxy in the foreground, until it is told to stop.")
final class Serve implements Callable<Integer> {
    @Mixin
    Installation installation = new Installation();

    @Override
    public Integer call() {
        // Log4j's own hook would silence the log while calls are still draining.
        System.setProperty("log4j2.shutdownHookEnabled", "false");
        // Or each plugin's class loader gets a context of its own, which logging.config and logging.level miss.
        System.setProperty("log4j2.contextSelector", BasicContextSelector.class.getName());
        // Jetty's own default. To work it out, Jetty would start the JMX server, which is a third of its start time.
        System.getProperties().putIfAbsent("org.eclipse.jetty.util.referencesPerCacheLine", "16");
        Logger log = LoggerFactory.getLogger(Serve.class);
        Server server = Server.create(installation.sources(), installation.plugins(), installation.home());
        Thread hook = new Thread(() -> stop(server, log), "wd-stop");
        if (unlessExiting(() -> Runtime.getRuntime().addShutdownHook(hook))) {
            try {
                start(server, log);
            } catch (CancellationException stopping) {
                return Exit.OK;
            } catch (RuntimeException | Error e) {
                // The server has closed itself, and the error should be the last thing that wd says.
                unlessExiting(() -> Runtime.getRuntime().removeShutdownHook(hook));
                throw e;
            }
            // The hook ends the process.
            new Semaphore(0).acquireUninterruptibly();
        }
        return Exit.OK;
    }

    private static void start(Server server, Logger log) {
        InetSocketAddress address = server.listen();
        log.info("Opened the Thrift port {}", address.getPort());
        server.listenHttp()
                .forEach(http -> log.info("Health, metrics and the admin API are on HTTP port {}", http.getPort()));
        // Last, since scripts take this line to mean that every port is open.
        announce("Listening on " + new MetastoreUris.Address(address.getHostString(), address.getPort()), server, log);
    }

    /** Returns false if a signal has already begun to end the JVM, which then refuses changes of its hooks. */
    private static boolean unlessExiting(Runnable changeOfHooks) {
        try {
            changeOfHooks.run();
            return true;
        } catch (IllegalStateException exiting) {
            return false;
        }
    }

    private static void stop(Server server, Logger log) {
        announce("Stopping", server, log);
        server.close();
        announce("Stopped", server, log);
        LogManager.shutdown();
    }

    private static void announce(String event, Server server, Logger log) {
        log.info("{}", event);
        if (server.isVerbose()) {
            System.err.println("wd: " + event);
        }
    }
}
