package dev.wdproxy.distribution.benchmark;

import dev.wdproxy.distribution.harness.Child;
import dev.wdproxy.distribution.harness.Jvm;
import dev.wdproxy.distribution.harness.Loopback;
import dev.wdproxy.distribution.harness.Software;
import dev.wdproxy.distribution.harness.WdConfig;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The released Waggle Dance, with wd's federation file and its logging turned down. */
final class WaggleDance implements Target {
    static final String NAME = "waggle-dance";

    private static final Software SOFTWARE = new Software("waggle-dance-3.13.4");

    /** It comes when the Thrift port is open. */
    private static final Pattern STARTED = Pattern.compile("Starting WaggleDance Server");

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Endpoint start(Setup setup, Path folder) throws IOException, InterruptedException {
        Jvm jvm = Jvm.of(SOFTWARE)
                // The harness tunes for a quick start. A peer gets the JVM settings that a server has.
                .options("-XX:TieredStopAtLevel=4", "-XX:-UseSerialGC", "-XX:+UseG1GC", "-Xmx4g")
                .options("-XX:+BytecodeVerificationRemote")
                .options(setup.heapOptions())
                .environment("AWS_EC2_METADATA_DISABLED", "true")
                .property("management.metrics.export.graphite.enabled", false)
                .property("yaml-storage.overwrite-config-on-shutdown", false)
                .property("logging.level.root", "WARN")
                .property("logging.level.com.hotels", "WARN")
                .property("logging.level.com.hotels.bdp.waggledance.server.MetaStoreProxyServer", "INFO");
        int port = Loopback.freePort();
        WdConfig config = WdConfig.write(folder, port, Setup.SERVER_YAML, setup.federationYaml());
        // As arguments, since the environment outranks its files.
        List<String> arguments = List.of(
                "--server-config=" + config.server(),
                "--federation-config=" + config.federation(),
                "--port=" + port,
                "--server.port=0",
                "--server.address=" + Loopback.HOST);
        long launched = System.nanoTime();
        Child process = jvm.start("Waggle Dance", folder, "com.hotels.bdp.waggledance.WaggleDance", arguments);
        process.awaitStart(STARTED);
        return new Endpoint(NAME, port, Setup.database(1), Optional.of(process), launched);
    }
}
