package dev.wdproxy.plugin.ssh;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.wdproxy.runtime.DryRun;
import dev.wdproxy.runtime.config.Source;
import dev.wdproxy.runtime.config.Sources;
import dev.wdproxy.runtime.generation.IdleChain;
import dev.wdproxy.spi.Caller;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.Target;
import dev.wdproxy.spi.metrics.RuntimeStatus;
import dev.wdproxy.testkit.Plugins;
import dev.wdproxy.testkit.ProxyExtension;
import dev.wdproxy.testkit.Threads;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_all_databases_args;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Clients of wd, with metastore b behind real SSH servers. */
class SshTunnelTest {
    @RegisterExtension
    final ProxyExtension proxy =
            new ProxyExtension().server("database-resolution: PREFIXED", "connection-pool: {connect-timeout: 50s}");

    final FakeMetastore a = proxy.primary("a", FakeMetastore.builder().database("main"));
    final FakeMetastore b = proxy.fake("b", FakeMetastore.builder().database("sales"));
    final Path knownHosts = proxy.home().resolve("known_hosts");
    final Path rsa = proxy.home().resolve("id_rsa");
    final Path ed25519 = proxy.home().resolve("id_ed25519");

    @BeforeEach
    void writeKeys() throws Exception {
        Keys.write(Keys.RSA, rsa);
        Keys.write(Keys.ED25519, ed25519);
    }

    private Bastion bastion(String user, KeyPair userKey, KeyPair... hostKeys) throws Exception {
        return proxy.closeLater(new Bastion(user, userKey, hostKeys));
    }

    private Bastion bastion() throws Exception {
        return bastion("alice", Keys.ED25519, Keys.newEd25519());
    }

    private void tunnel(Bastion... hops) throws Exception {
        Files.write(knownHosts, Arrays.stream(hops).map(Bastion::knownHostsLine).toList());
        tunnel(Arrays.stream(hops).map(Bastion::hop).collect(Collectors.joining(" -> ")));
    }

    private void tunnel(String route, String... more) {
        List<String> keys = new ArrayList<>(
                List.of("route: " + route, "private-keys: " + rsa + ", " + ed25519, "known-hosts: " + knownHosts));
        keys.addAll(List.of(more));
        proxy.federated("b", b.uri(), "metastore-tunnel:", "  " + String.join("\n  ", keys));
    }

    private Database readB() throws Exception {
        return proxy.client().get_database("b_sales");
    }

    private void awaitB() throws Exception {
        var client = proxy.client();
        Threads.await(() -> catchThrowable(() -> client.get_database("b_sales")) == null);
    }

    @Test
    void threeHopsEachWithItsOwnUserKeyAndKindOfHostKey() throws Exception {
        Bastion first = bastion("alice", Keys.ED25519, Keys.ED25519);
        Bastion second = bastion("bob", Keys.RSA, Keys.ECDSA);
        Bastion third = bastion("carol", Keys.ED25519, Keys.RSA);
        tunnel(first, second, third);

        assertThat(readB().getName()).isEqualTo("b_sales");

        assertThat(first.forwardedPorts).containsExactly(second.port());
        assertThat(second.forwardedPorts).containsExactly(third.port());
        assertThat(third.forwardedPorts).containsOnly(b.port());
    }

    @Test
    void theGaugeSaysWhetherTheTunnelIsOpen() throws Exception {
        AtomicReference<RuntimeStatus> status = new AtomicReference<>();
        proxy.plugins(Stream.concat(
                        ServiceLoader.load(Plugin.class).stream().map(ServiceLoader.Provider::get),
                        Stream.of(Plugins.named("probe", context -> status.set(context.status()))))
                .toArray(Plugin[]::new));
        Bastion bastion = bastion();
        tunnel(bastion);
        readB();
        assertThat(status.get().gauges()).singleElement().satisfies(gauge -> {
            assertThat(gauge.name()).isEqualTo("ssh_tunnel_open");
            assertThat(gauge.series()).isEqualTo(Map.of(List.of("b"), 1.0));
        });

        bastion.close();

        Threads.await(() -> status.get().gauges().get(0).series().get(List.of("b")) == 0);
    }

    @Test
    void waggleDancesFormTakesTheCurrentUserThePortKeyAndAnRsaLineFromKeyscan() throws Exception {
        Bastion bastion = bastion(System.getProperty("user.name"), Keys.RSA, Keys.RSA, Keys.ED25519, Keys.ECDSA);
        Files.writeString(knownHosts, "# a comment\n" + bastion.knownHostsLine());
        Files.writeString(
                rsa,
                "-----BEGIN PRIVATE KEY-----\n"
                        + Base64.getMimeEncoder()
                                .encodeToString(Keys.RSA.getPrivate().getEncoded())
                        + "\n-----END PRIVATE KEY-----\n");
        tunnel("127.0.0.1", "port: " + bastion.port(), "localhost: localhost", "timeout: 0");

        assertThat(readB().getName()).isEqualTo("b_sales");
        assertThat(bastion.forwardedPorts).containsOnly(b.port());
    }

    @Test
    void aCheckReachesTheMetastoreThroughTheTunnelAndLeavesNoSession() throws Exception {
        Bastion bastion = bastion();
        Files.writeString(knownHosts, bastion.knownHostsLine());
        Sources files =
                Sources.of(Source.of("federation.yml", """
                connection-pool: {connect-timeout: 50s}
                primary-meta-store:
                  name: b
                  remote-meta-store-uris: %s
                  metastore-tunnel: {route: '%s', private-keys: '%s', known-hosts: '%s'}
                """.formatted(b.uri(), bastion.hop(), ed25519, knownHosts)));

        try (DryRun run = new DryRun(files, List.of(new SshTunnel()), proxy.home())) {
            IdleChain chain = run.chain();
            IdleChain.Server server = chain.servers().get(0);
            List<Target> listed = chain.call(
                    Caller.INTERNAL,
                    server.metastore(),
                    new get_all_databases_args(),
                    call -> server.backend().send(call).targets());

            assertThat(listed).extracting(Target::database).contains("sales");
            assertThat(chain.generation().isTunnelled(server.metastore())).isTrue();
        }

        assertThat(bastion.forwardedPorts).isNotEmpty().containsOnly(b.port());
        Threads.await(() -> bastion.sessions() == 0);
    }

    @Test
    void lastKnownNamesOutlastAnEditThatLeavesTheRouteAsItIs() throws Exception {
        Bastion bastion = bastion();
        tunnel(bastion);
        assertThat(proxy.client().get_all_databases()).contains("b_sales");
        b.stop();

        tunnel(bastion.hop(), "timeout: 50000");
        proxy.stop();
        assertThat(proxy.client().get_all_databases()).contains("b_sales");

        tunnel(bastion());
        proxy.reload();
        assertThat(proxy.client().get_all_databases()).containsExactly("default", "main");
    }

    @Test
    void oneSessionServesManyConnections() throws Exception {
        Bastion bastion = bastion();
        tunnel(bastion);
        b.on("get_database").freeze();
        List<Future<Database>> reads = new ArrayList<>();
        for (int i = 0; i < 20; i++) {
            reads.add(Threads.start(this::readB));
        }
        Threads.await(() -> b.receivedCalls().stream()
                        .filter(call -> call.method().equals("get_database"))
                        .count()
                == 20);

        assertThat(proxy.client().get_all_tables("b_sales")).isEmpty();

        b.clearFaults();
        for (Future<Database> read : reads) {
            assertThat(read.get().getName()).isEqualTo("b_sales");
        }
        assertThat(bastion.network.accepted()).isOne();
    }

    @Test
    void aSessionOutlivesAReloadUntilItsKeysChange() throws Exception {
        Bastion bastion = bastion();
        tunnel(bastion);
        readB();

        proxy.primary("a", a.uri(), "latency: 5").reload();
        readB();
        assertThat(bastion.network.accepted()).isOne();

        Keys.write(Keys.ECDSA, rsa);
        proxy.reload();
        readB();
        assertThat(bastion.network.accepted()).isEqualTo(2);
        Threads.await(() -> bastion.sessions() == 1);

        proxy.stop();
        Threads.await(() -> bastion.sessions() == 0);
        Threads.await(() -> Thread.getAllStackTraces().keySet().stream()
                .noneMatch(thread -> thread.getName().matches("ssh-(tunnel|writer)-.*|Connect thread .*")));
    }

    @Test
    void aWrongHostKeyIsRefusedNamingTheHopAndTheKey() throws Exception {
        Bastion first = bastion();
        Bastion second = bastion("bob", Keys.RSA, Keys.ED25519);
        tunnel(first, second);
        Files.write(knownHosts, List.of(first.knownHostsLine(), second.knownHostsLine(Keys.newEd25519())));

        assertThatThrownBy(this::readB)
                .isInstanceOf(MetaException.class)
                .hasMessageContaining("SSH hop 2 (" + second.hop() + "): its host key, ssh-ed25519 "
                        + KeyUtils.getFingerPrint(Keys.ED25519.getPublic()) + ", differs from the one in known-hosts");
        assertThat(b.acceptedConnections()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "strict-host-key-checking: yes", "strict-host-key-checking: 'YES'"})
    void anUnknownHostKeyIsRefused(String key) throws Exception {
        Files.writeString(knownHosts, bastion().knownHostsLine());
        tunnel(bastion().hop(), key);

        assertThatThrownBy(this::readB).hasMessageContainingAll("SSH hop 1", "is not in known-hosts");
    }

    @ParameterizedTest
    @ValueSource(strings = {"no", "'no'", "\"No\"", "false"})
    void checkingCanBeTurnedOffAndKnownHostsIsNeverWritten(String no) throws Exception {
        Files.writeString(knownHosts, "");
        tunnel(bastion().hop(), "strict-host-key-checking: " + no);

        assertThat(readB().getName()).isEqualTo("b_sales");
        assertThat(knownHosts).isEmptyFile();
        assertThat(proxy.log()).anyMatch(line -> line.matches("WARN .*strict-host-key-checking is off.*'b'"));
    }

    @Test
    void aRefusedKeyNamesItsHop() throws Exception {
        Bastion second = bastion("bob", Keys.ECDSA, Keys.ED25519);
        tunnel(bastion(), second);

        assertThatThrownBy(this::readB)
                .hasMessageContaining("SSH hop 2 (" + second.hop() + "): it accepts none of the private-keys");
    }

    @Test
    void anUnreachableHopIsNamedWithTheOneBeforeIt() throws Exception {
        Bastion first = bastion();
        Bastion second = bastion();
        tunnel(first, second);
        second.network.close();

        assertThatThrownBy(this::readB)
                .hasMessageContaining("SSH hop 2 (" + second.hop() + "): unreachable from SSH hop 1 (" + first.hop()
                        + "): it could not connect");
    }

    @Test
    void aHopThatForbidsForwardingSaysSo() throws Exception {
        Bastion bastion = bastion();
        bastion.forwards = false;
        tunnel(bastion);

        assertThatThrownBy(this::readB).hasMessageContaining("it forbids forwarding to 127.0.0.1:" + b.port());
    }

    @Test
    void startsWithTheMetastoreDownAndRecoversOnTheSameSession() throws Exception {
        Bastion bastion = bastion();
        tunnel(bastion);
        b.stop();

        assertThat(proxy.client().get_database("main").getName()).isEqualTo("main");
        assertThatThrownBy(this::readB).hasMessageContainingAll("'b' is unavailable", "it could not connect to");

        b.restart();
        awaitB();
        assertThat(bastion.network.accepted()).isOne();
    }

    @Test
    void startsWithTheBastionDownAndRecovers() throws Exception {
        Bastion bastion = bastion();
        tunnel(bastion);
        bastion.network.close();

        assertThat(proxy.client().get_database("main").getName()).isEqualTo("main");
        assertThatThrownBy(this::readB)
                .hasMessageContainingAll("'b' is unavailable", "SSH hop 1 (" + bastion.hop() + "): Connection refused");

        bastion.network.start();
        awaitB();
    }

    @Test
    void startsWithTheBastionFrozenAndAllCallersShareOneAttempt() throws Exception {
        Bastion bastion = bastion();
        Files.writeString(knownHosts, bastion.knownHostsLine());
        // A start or a caller that waited for the login would outlast the test.
        tunnel(bastion.hop(), "timeout: 3600000");
        proxy.server("database-resolution: PREFIXED", "connection-pool: {connect-timeout: 2s}");
        bastion.network.freeze();

        Threads.await(() -> catchThrowable(() -> proxy.client().get_database("main")) == null);
        var client = proxy.client();
        for (int i = 0; i < 200; i++) {
            assertThatThrownBy(() -> client.get_database("b_sales")).hasMessageContaining("'b' is unavailable");
        }
        assertThat(bastion.network.accepted()).isOne();

        bastion.network.thaw();
        awaitB();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void aKilledHopIsNamedAndTheTunnelIsRebuiltWhenItIsBack(int killed) throws Exception {
        Bastion[] hops = {bastion(), bastion(), bastion()};
        tunnel(hops);
        readB();

        hops[killed].network.close();
        String hop = "SSH hop " + (killed + 1) + " (" + hops[killed].hop() + ")";
        Threads.await(() -> proxy.log().stream().anyMatch(line -> line.endsWith(hop + ": the connection was lost")));
        assertThatThrownBy(this::readB).hasMessageContaining(hop);

        hops[killed].network.start();
        awaitB();
        Threads.await(() -> hops[0].sessions() == 1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            route: h, private-keys: DIR/absent, known-hosts: DIR/known   | metastore-tunnel.private-keys: cannot read DIR/absent (No such file
            route: h, private-keys: DIR, known-hosts: DIR/known          | metastore-tunnel.private-keys: cannot read DIR (Is a directory)
            route: h, private-keys: ~/wd-absent, known-hosts: DIR/known  | cannot read HOME/wd-absent
            route: h, private-keys: DIR/known, known-hosts: DIR/known    | 'DIR/known' is not a private key
            route: h, private-keys: DIR/empty, known-hosts: DIR/known    | 'DIR/empty' is not a private key
            route: h, private-keys: DIR/cut, known-hosts: DIR/known      | 'DIR/cut' is not a private key
            route: h, private-keys: DIR/public, known-hosts: DIR/known   | 'DIR/public' is not a private key
            route: h, private-keys: DIR/locked, known-hosts: DIR/known   | 'DIR/locked' has a passphrase
            route: h, private-keys: DIR/id_rsa, known-hosts: DIR/absent  | metastore-tunnel.known-hosts: cannot read DIR/absent
            route: h, private-keys: DIR/id_rsa, known-hosts: DIR/empty   | 'DIR/empty' holds no host key
            route: h, private-keys: DIR/id_rsa                           | known-hosts is required unless
            route: h, known-hosts: DIR/known                             | private-keys is required
            private-keys: DIR/id_rsa, known-hosts: DIR/known             | metastore-tunnel.route: is required
            route: 'h ->', private-keys: DIR/id_rsa, known-hosts: DIR/known   | expected [user@]host[:port] as hop 2, found ''
            route: 'h:70000', private-keys: DIR/id_rsa, known-hosts: DIR/known | as hop 1, found 'h:70000'
            route: h, private-keys: DIR/id_rsa, known-hosts: DIR/known, port: 0     | port must be from 1 to 65535
            route: h, private-keys: DIR/id_rsa, known-hosts: DIR/known, timeout: -1 | timeout cannot be negative
            """)
    void aMistakeStopsTheStart(String keys, String reason) throws Exception {
        Path home = proxy.home();
        Bastion bastion = bastion();
        Files.writeString(home.resolve("known"), bastion.knownHostsLine());
        Files.writeString(home.resolve("public"), bastion.knownHostsLine().split(" ", 2)[1]);
        Files.writeString(home.resolve("empty"), "");
        Files.writeString(home.resolve("cut"), Files.readString(rsa).substring(0, 900));
        if (keys.contains("locked")) {
            Keys.write(Keys.RSA, home.resolve("locked"), "secret");
        }
        String yaml = keys.replace("route: h,", "route: '" + bastion.hop() + "',");
        proxy.federated("b", b.uri(), "metastore-tunnel: {" + yaml.replace("DIR", home.toString()) + "}");

        assertThatThrownBy(proxy::start)
                .hasMessageContainingAll(
                        "federation.yml:",
                        reason.replace("DIR", home.toString()).replace("HOME", System.getProperty("user.home")));
    }

    @Test
    void aNullTunnelIsNone() throws Exception {
        proxy.federated("b", b.uri(), "metastore-tunnel: null");

        assertThat(readB().getName()).isEqualTo("b_sales");
    }
}
