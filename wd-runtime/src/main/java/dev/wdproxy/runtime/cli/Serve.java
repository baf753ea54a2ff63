package dev.wdproxy.runtime.cli;

import dev.wdproxy.runtime.Proxy;
import dev.wdproxy.spi.connect.MetastoreUris;
import java.net.InetSocketAddress;
import java.util.concurrent.Callable;
import org.apache.logging.log4j.LogManager;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "serve", description = "Runs the proxy in the foreground, until it is told to stop.")
final class Serve implements Callable<Integer> {
    @Mixin
    Installation installation = new Installation();

    @Override
    public Integer call() throws InterruptedException {
        // Log4j's own hook would silence the log while calls are still draining.
        System.setProperty("log4j2.shutdownHookEnabled", "false");
        Logger log = LoggerFactory.getLogger(Serve.class);
        Proxy proxy = Proxy.start(installation.sources(), installation.plugins(), installation.home());
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(proxy, log), "wd-stop"));
        InetSocketAddress address = proxy.listen();
        log.info("Listening on {}", new MetastoreUris.Address(address.getHostString(), address.getPort()));
        Thread.currentThread().join();
        return 0;
    }

    private static void stop(Proxy proxy, Logger log) {
        log.info("Stopping");
        proxy.close();
        log.info("Stopped");
        LogManager.shutdown();
    }
}
