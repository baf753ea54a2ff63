package dev.wdproxy.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wdproxy.runtime.state.StateFile;
import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.config.Settings;
import dev.wdproxy.spi.state.StateBackend;
import dev.wdproxy.spi.state.StateProvider;
import dev.wdproxy.testkit.Threads;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedReplicaTest {
    @Test
    void anEmbeddedProxyFollowsAnotherReplicasChangeOfTheFederation(@TempDir Path folder) throws Exception {
        StateFile shared = new StateFile(folder);
        AtomicReference<List<String>> served = new AtomicReference<>();
        Proxy embedded = Proxy.embed("""
                primary-meta-store: {name: a, remote-meta-store-uris: 'thrift://127.0.0.1:1'}
                federated-meta-stores: [{name: b, remote-meta-store-uris: 'thrift://127.0.0.1:1'}]
                """, new Shared(shared, served));
        try (embedded) {
            assertThat(served.get()).containsExactly("a", "b");

            assertThat(shared.namespace("wd.admin")
                            .compareAndSet("federations", null, "{\"added\":[],\"removed\":[\"b\"]}"))
                    .isTrue();

            Threads.await(() -> served.get().equals(List.of("a")));
        }
    }

    /** Provides the shared store, and notes the metastores of each chain that starts. */
    private record Shared(StateFile file, AtomicReference<List<String>> served) implements Plugin, StateProvider {
        @Override
        public void configure(PluginContext context) {
            List<String> names =
                    context.metastores().stream().map(Metastore::name).toList();
            context.route((call, chain) -> chain.proceed(call));
            context.onStart(() -> served.set(names));
        }

        @Override
        public Optional<StateBackend> provide(Settings settings) {
            return Optional.of(file);
        }
    }
}
