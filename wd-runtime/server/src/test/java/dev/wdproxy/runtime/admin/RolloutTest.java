package dev.wdproxy.runtime.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.wdproxy.runtime.server.ServerExtension;
import dev.wdproxy.runtime.state.StateFile;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.config.Settings;
import dev.wdproxy.spi.state.StateBackend;
import dev.wdproxy.spi.state.StateProvider;
import dev.wdproxy.spi.state.StateStore;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** An edit reaches one replica before the others, which share its state store. */
class RolloutTest {
    private static final String PATH = "/api/admin/federations";
    private static final String PRIMARY = "primary-meta-store: {name: a, remote-meta-store-uris: '${a}'}\n";
    private static final String OTHER = "federated-meta-stores: [{name: b, remote-meta-store-uris: '${a}'}]\n";

    @RegisterExtension
    final ServerExtension proxy = new ServerExtension();

    final FakeMetastore a = proxy.fake("a", FakeMetastore.builder());

    @Test
    void aDeletionStaysStoredUntilTheEditAfterTheOneThatMadeItNeedless(@TempDir Path folder) throws Exception {
        Shared shared = new Shared(new StateFile(folder));
        StateStore store = shared.namespace("wd.admin");
        store.compareAndSet("federations", null, "{\"added\":[],\"removed\":[\"b\"]}");
        proxy.plugins(shared).federation(PRIMARY + OTHER).start();

        proxy.federation(PRIMARY).reload();
        assertThat(store.get("federations")).isPresent();

        proxy.federation(PRIMARY + OTHER).reload();
        assertThat(store.get("federations")).isEmpty();
        assertThat(proxy.http("/api/admin/federations/b").statusCode()).isEqualTo(200);
    }

    @Test
    void aChangeThroughTheAdminApiKeepsWhatTheOtherReplicasStillNeed(@TempDir Path folder) throws Exception {
        Shared shared = new Shared(new StateFile(folder));
        proxy.plugins(shared).server("admin-token: t").federation(PRIMARY + OTHER);
        assertThat(delete("b")).isEqualTo(200);
        assertThat(post("c")).isEqualTo(200);
        proxy.federation(PRIMARY + OTHER.replace("name: b", "name: c")).reload();

        assertThat(post("d")).isEqualTo(200);
        assertThat(post("c")).isEqualTo(400);

        // As a replica that has yet to get the edit.
        proxy.federation(PRIMARY + OTHER).stop();
        assertThat(new ObjectMapper().readTree(proxy.http(PATH).body()).findValuesAsText("name"))
                .containsExactly("a", "c", "d");
    }

    @Test
    void aChangeThatCouldNotBeForgottenAtOnceDoesNotOutliveTheNextEdit() throws Exception {
        proxy.plugins(new Router()).server("admin-token: t").federation(PRIMARY);
        assertThat(post("b")).isEqualTo(200);
        Path obstacle = Files.createDirectories(proxy.home().resolve("state/state.json.next/obstacle"));
        proxy.federation(PRIMARY + OTHER).reload();
        assertThat(proxy.home().resolve("state/state.json")).content().contains("added");
        Files.delete(obstacle);
        Files.delete(obstacle.getParent());

        proxy.federation(PRIMARY).reload();

        assertThat(proxy.http(PATH + "/b").statusCode()).isEqualTo(404);
    }

    @Test
    void aStoredEntryThatStopsTheStartIsNamedAndGivesWayToTheFile(@TempDir Path folder) throws Exception {
        Shared shared = new Shared(new StateFile(folder));
        shared.namespace("wd.admin").compareAndSet("federations", null, "{\"added\":[{\"name\":\"b\"}]}");

        assertThatThrownBy(proxy.plugins(shared).federation(PRIMARY)::start)
                .hasMessageContaining("the admin API's entry 'b'");
        assertThat(proxy.federation(PRIMARY + OTHER).http(PATH + "/b").statusCode())
                .isEqualTo(200);
    }

    private int post(String name) throws Exception {
        String entry = "{\"name\": \"%s\", \"federationType\": \"FEDERATED\", \"remoteMetaStoreUris\": \"%s\"}"
                .formatted(name, a.uri());
        return proxy.http(
                        PATH,
                        request -> request.header("Authorization", "Bearer t").POST(BodyPublishers.ofString(entry)))
                .statusCode();
    }

    private int delete(String name) throws Exception {
        return proxy.http(
                        PATH + "/" + name,
                        request -> request.header("Authorization", "Bearer t").DELETE())
                .statusCode();
    }

    private static final class Router implements Plugin {
        @Override
        public void configure(PluginContext context) {
            context.route((call, chain) -> chain.proceed(call));
        }
    }

    private record Shared(StateFile file) implements Plugin, StateProvider, StateBackend {
        @Override
        public void configure(PluginContext context) {
            new Router().configure(context);
        }

        @Override
        public Optional<StateBackend> provide(Settings settings) {
            return Optional.of(this);
        }

        @Override
        public StateStore namespace(String name) {
            return file.namespace(name);
        }

        @Override
        public void open() {}

        @Override
        public void requireWritable() {}

        @Override
        public void close() {}
    }
}
