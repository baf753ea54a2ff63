package dev.wdproxy.plugin.ssh;

import dev.wdproxy.spi.Plugin;
import dev.wdproxy.testkit.contract.PluginContract;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

class SshTunnelContractTest extends PluginContract {
    @Override
    protected Plugin plugin() {
        return new SshTunnel();
    }

    private Bastion bastion;
    private Path key;
    private Path knownHosts;

    @BeforeEach
    void startBastion(@TempDir Path folder) throws Exception {
        bastion = new Bastion("alice", Keys.ED25519, Keys.ED25519);
        key = Keys.write(Keys.ED25519, folder.resolve("id_ed25519"));
        knownHosts = Files.writeString(folder.resolve("known_hosts"), bastion.knownHostsLine());
    }

    @AfterEach
    void stopBastion() throws IOException {
        bastion.close();
    }

    @Override
    protected String metastoreKeys() {
        return "metastore-tunnel: {route: '%s', private-keys: '%s', known-hosts: '%s'}"
                .formatted(bastion.hop(), key, knownHosts);
    }
}
