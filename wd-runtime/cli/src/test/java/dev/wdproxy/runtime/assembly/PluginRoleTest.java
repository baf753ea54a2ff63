package dev.wdproxy.runtime.assembly;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wdproxy.runtime.DryRun;
import dev.wdproxy.runtime.generation.IdleChain;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.service.Service;
import dev.wdproxy.testkit.Plugins;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PluginRoleTest {
    @Test
    void aPluginWithNoKeyIsNeededIfItRunsAServiceOrPublishes(@TempDir Path home) {
        List<Plugin> plugins = List.of(
                Plugins.named(
                        "worker",
                        context -> context.service(
                                Service.class,
                                unused -> {
                                    throw new AssertionError("a command created a service");
                                },
                                "",
                                Map.of())),
                Plugins.named("publisher", context -> context.publish("topic", String.class, "text")),
                Plugins.named("reader", context -> context.lookUp("topic", String.class)));

        try (DryRun run = new DryRun(DryRun.bare(), plugins, home)) {
            IdleChain chain = run.chain();

            assertThat(plugins)
                    .map(plugin ->
                            PluginRole.of(plugin.name(), chain, () -> false).kind())
                    .containsExactly(PluginRole.Kind.NEEDED, PluginRole.Kind.NEEDED, PluginRole.Kind.IDLE);
        }
        assertThat(home).isEmptyDirectory();
    }
}
