package dev.wdproxy.plugin.audit;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.metrics.RuntimeStatus;
import dev.wdproxy.testkit.ProxyExtension;
import dev.wdproxy.testkit.Threads;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class AuditFileTest {
    @RegisterExtension
    final ProxyExtension proxy = new ProxyExtension();

    final FakeMetastore primary = proxy.primary("a", FakeMetastore.builder());
    final Path folder = proxy.home().resolve("logs");
    final Path file = folder.resolve("audit.log");

    @BeforeEach
    void auditToTheFile() throws IOException {
        Files.createDirectory(folder);
        proxy.server("audit-log: {file: " + file + "}");
    }

    private static List<String> users(List<JsonNode> lines) {
        return lines.stream().map(line -> line.get("user").asText()).toList();
    }

    @Test
    void aLineIsInTheFileBeforeTheClientIsAnsweredAndARestartAppends() throws Exception {
        proxy.client("alice");
        assertThat(users(Lines.in(file))).containsExactly("alice");

        proxy.stop();
        proxy.client("bob");

        assertThat(users(Lines.in(file))).containsExactly("alice", "bob");
        assertThat(proxy.log()).noneMatch(line -> line.contains("alice"));
        assertThat(Files.getPosixFilePermissions(file)).doesNotContain(PosixFilePermission.OTHERS_READ);
    }

    @Test
    void itFollowsEachWayOfRotating() throws Exception {
        proxy.client("alice");
        Path first = Files.move(file, folder.resolve("audit.log.1"));
        proxy.client("after-rename");
        proxy.client("after-rename");
        Path second = Files.move(file, folder.resolve("audit.log.2"));
        Files.createFile(file);
        proxy.client("after-create");
        Path third = Files.copy(file, folder.resolve("audit.log.3"));
        Files.write(file, new byte[0]);
        proxy.client("after-truncate");

        assertThat(users(Lines.in(first))).containsExactly("alice");
        assertThat(users(Lines.in(second))).containsExactly("after-rename", "after-rename");
        assertThat(users(Lines.in(third))).containsExactly("after-create");
        assertThat(users(Lines.in(file))).containsExactly("after-truncate");
    }

    @Test
    void noLineIsLostOrTornAmidClientsRotationsAndReloads() throws Exception {
        List<Future<?>> clients = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            Iface client = proxy.client();
            clients.add(Threads.start(() -> {
                for (int n = 0; n < 250; n++) {
                    client.flushCache();
                }
                return null;
            }));
        }
        for (int turn = 0; !clients.stream().allMatch(Future::isDone); turn++) {
            proxy.reload();
            Files.move(file, folder.resolve("audit.log." + turn));
        }

        List<JsonNode> lines = new ArrayList<>();
        try (Stream<Path> files = Files.list(folder)) {
            for (Path each : files.toList()) {
                lines.addAll(Lines.in(each));
            }
        }
        assertThat(lines).hasSize(1000).allMatch(JsonNode::isObject);
    }

    @Test
    void aCallInFlightAtTheStopIsRecorded() throws Exception {
        primary.on("get_database").delay(Duration.ofMillis(300));
        Iface client = proxy.client();
        Future<?> call = Threads.start(() -> client.get_database("default"));
        Threads.await(() -> primary.receivedCalls().toString().contains("get_database"));

        proxy.stop();

        assertThat(Lines.in(file)).map(line -> line.get("outcome").asText()).containsExactly("answered");
        assertThat(call.get()).isNotNull();
    }

    @Test
    void whileTheFileCannotBeWrittenCallsGoOnAndTheirLinesAreLoggedAndCounted() throws Exception {
        AtomicReference<RuntimeStatus> status = new AtomicReference<>();
        final class Reader implements Plugin {
            @Override
            public void configure(PluginContext context) {
                status.set(context.status());
            }
        }
        proxy.plugins(new AuditLog(), new Reader()).start();

        Path away = Files.move(folder, proxy.home().resolve("away"));
        assertThat(proxy.client("alice").get_all_databases()).contains("default");
        Files.move(away, folder);
        proxy.client("bob");

        assertThat(users(Lines.logged(proxy, "WARN"))).containsExactly("alice", "alice");
        assertThat(users(Lines.in(file))).containsExactly("bob");
        assertThat(proxy.log())
                .filteredOn(line -> line.startsWith("ERROR Cannot write to " + file))
                .hasSize(1);
        assertThat(proxy.log()).anyMatch(line -> line.contains("it lacks 2 lines"));
        assertThat(status.get().counters())
                .filteredOn(count -> count.name().equals("audit_lines_diverted"))
                .map(count -> count.series().get(List.<String>of()))
                .containsExactly(2L);
    }

    @Test
    void aLineThatAFullDiskCutShortDoesNotSwallowTheNext() throws Exception {
        AtomicInteger room = new AtomicInteger(9);
        AuditFile.Opener smallDisk = path -> new FilterOutputStream(Files.newOutputStream(path, APPEND)) {
            @Override
            public void write(int oneByte) throws IOException {
                if (room.decrementAndGet() < 0) {
                    throw new IOException("No space left on device");
                }
                out.write(oneByte);
            }
        };
        try (AuditFile audit = new AuditFile(file, smallDisk)) {
            assertThat(Stream.of("first", "second", "third").map(audit::append)).containsExactly(true, false, false);
            room.set(100);
            assertThat(Stream.of("fourth", "fifth").map(audit::append)).containsExactly(true, true);
        }

        assertThat(Files.readString(file)).isEqualTo("first\nsec\nfourth\nfifth\n");
        assertThat(proxy.log())
                .filteredOn(line -> line.contains("No space left on device"))
                .hasSize(1);
    }

    @Test
    void aFileThatCannotBeOpenedStopsTheStart() {
        assertThatThrownBy(proxy.server("audit-log.file: " + folder.resolve("none/audit.log"))::start)
                .hasMessageContainingAll(
                        "server.yml:1", "audit-log.file: cannot be written", "its folder does not exist");
        assertThatThrownBy(proxy.server("audit-log.file: " + folder)::start)
                .hasMessageContaining("audit-log.file: cannot be written: " + folder);
    }
}
