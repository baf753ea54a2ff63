package dev.wdproxy.distribution.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wdproxy.distribution.harness.Child;
import dev.wdproxy.distribution.harness.Installation;
import dev.wdproxy.distribution.harness.RunningWd;
import dev.wdproxy.distribution.harness.WdConfig;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Without {@code logging.config}, the installation's own file is treated as if that key named it. */
class DefaultLoggingIT {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    @AutoClose
    final FakeMetastore primary = FakeMetastore.builder().start();

    @TempDir
    Path folder;

    private Installation installation;
    private WdConfig config;
    private Path log4j;

    @BeforeEach
    void install() throws Exception {
        installation = Installation.unpack(folder.resolve("opt, with space"));
        config = WdConfig.write(
                folder, "", "primary-meta-store: {name: a, remote-meta-store-uris: '" + primary.uri() + "'}");
        log4j = installation.home().resolve("conf/log4j2.xml");
    }

    @Test
    void anEditNeedsNoRestart() throws Exception {
        try (RunningWd wd = installation.serve(config)) {
            Files.writeString(log4j, Files.readString(log4j).replace("%logger{1} - ", "edited: "));

            wd.process().awaitLog(Pattern.compile("edited: Reloaded"), PATIENCE);
        }
    }

    @Test
    void aBrokenOneStopsCheckAndServe() throws Exception {
        Files.writeString(log4j, "<Configuration><Appen");

        for (String command : List.of("check", "serve")) {
            try (Child wd = Child.start("wd", installation.wd(command, config), folder.resolve("log"))) {
                wd.awaitLog(Pattern.compile("log4j2.xml.* is not a Log4j 2 configuration"), PATIENCE);
                assertThat(wd.awaitExit()).isEqualTo(2);
            }
        }
    }

    @Test
    void aFileThatJavaOptsNameOutranksIt() throws Exception {
        Path own = Files.writeString(
                folder.resolve("own.xml"), Files.readString(log4j).replace("%logger{1} - ", "own: "));

        try (RunningWd wd = installation.serve(config, "-Dlog4j2.configurationFile=" + own)) {
            assertThat(wd.process().log()).contains("own: Listening");
        }
    }
}
