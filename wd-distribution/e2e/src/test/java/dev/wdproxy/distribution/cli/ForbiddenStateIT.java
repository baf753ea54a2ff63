package dev.wdproxy.distribution.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wdproxy.distribution.harness.Child;
import dev.wdproxy.distribution.harness.Installation;
import dev.wdproxy.distribution.harness.WdConfig;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A command run by a user who may not read the state store, as all but wd's own are under the DEB and the RPM. */
class ForbiddenStateIT {
    private static Installation installation;

    @AutoClose
    final FakeMetastore primary = FakeMetastore.builder().start();

    @BeforeAll
    static void unpack(@TempDir Path folder) throws Exception {
        installation = Installation.unpack(folder);
    }

    @ParameterizedTest
    @ValueSource(strings = {"state", "state/state.json"})
    void isNotTakenForAnEmptyOne(String name, @TempDir Path folder) throws Exception {
        WdConfig config = WdConfig.write(
                folder, "", "primary-meta-store: {name: a, remote-meta-store-uris: '" + primary.uri() + "'}");
        Files.writeString(
                Files.createDirectories(folder.resolve("state")).resolve("state.json"),
                "{\"format\": 1, \"namespaces\": {}}");
        ProcessBuilder command = installation.wd("explain", config);
        command.command().add("default");
        Path forbidden = folder.resolve(name);
        Set<PosixFilePermission> usual = Files.getPosixFilePermissions(forbidden);
        Files.setPosixFilePermissions(forbidden, Set.of());
        if (Files.isReadable(forbidden)) {
            // Root reads any file, until it gives that up.
            command.command().addAll(0, List.of("setpriv", "--bounding-set=-dac_override,-dac_read_search"));
        }

        try (Child wd = Child.start("wd", command, folder.resolve("log"))) {
            assertThat(wd.awaitExit()).as(wd.log()).isEqualTo(2);
            assertThat(wd.log()).contains("state.json: permission denied");
        } finally {
            Files.setPosixFilePermissions(forbidden, usual);
        }
    }
}
