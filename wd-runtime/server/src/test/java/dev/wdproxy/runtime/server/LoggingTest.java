package dev.wdproxy.runtime.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.testkit.Threads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.logging.log4j.core.LoggerContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

class LoggingTest {
    @RegisterExtension
    final ServerExtension proxy = new ServerExtension().primary("a", "thrift://127.0.0.1:1");

    @AfterEach
    void restoreLogging() {
        proxy.stop();
        LoggerContext.getContext(false).reconfigure();
    }

    private Path writeLog4j(String level) throws IOException {
        return Files.writeString(
                proxy.home().resolve("log4j2.xml"), """
                <Configuration monitorInterval="5">
                  <Appenders><File name="f" fileName="%s"><PatternLayout pattern="%%p %%m%%n"/></File></Appenders>
                  <Loggers><Root level="%s"><AppenderRef ref="f"/></Root></Loggers>
                </Configuration>
                """.formatted(proxy.home().resolve("wd.log"), level));
    }

    @Test
    void theFileIsFollowedWhileLevelsKeepOutrankingIt() throws Exception {
        Path file = writeLog4j("warn");
        proxy.server("logging:", "  config: file:" + file, "  level: {my.quiet: OFF, my.quiet.loud: trace}")
                .start();
        Logger plain = LoggerFactory.getLogger("my.plain");
        plain.warn("first");
        assertThat(plain.isDebugEnabled()).isFalse();

        writeLog4j("debug");
        Threads.await(() -> Files.readString(proxy.home().resolve("wd.log")).contains("Reloaded"));
        assertThat(plain.isDebugEnabled()).isTrue();
        assertThat(LoggerFactory.getLogger("my.quiet").isErrorEnabled()).isFalse();
        assertThat(LoggerFactory.getLogger("my.quiet.loud").isTraceEnabled()).isTrue();

        Files.writeString(file, "<Configuration><Appen");
        Threads.await(() -> Files.readString(proxy.home().resolve("wd.log")).contains("Logging stays as it was"));
        assertThat(plain.isDebugEnabled()).isTrue();
        assertThat(proxy.home().resolve("wd.log")).content().startsWith("WARN first");
    }

    @Test
    void aMissingFileOrAnUnknownLevelStopsTheStart() {
        proxy.server("logging.config: /no/such.xml", "logging.level.root: LOUD");

        assertThatThrownBy(proxy::start)
                .hasMessageContainingAll(
                        "server.yml:1: logging.config: /no/such.xml cannot be read",
                        "server.yml:2: logging.level.root: expected one of");
    }
}
