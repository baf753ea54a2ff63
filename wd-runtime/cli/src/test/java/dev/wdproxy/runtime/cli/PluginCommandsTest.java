package dev.wdproxy.runtime.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wdproxy.runtime.config.Source;
import dev.wdproxy.runtime.config.Sources;
import dev.wdproxy.runtime.server.Server;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.testkit.TestCertificate;
import dev.wdproxy.testkit.Threads;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A plugin's command, from its folder through {@link Main} to a running server. */
class PluginCommandsTest {
    private static final String PRIMARY =
            "primary-meta-store: {name: main, remote-meta-store-uris: 'thrift://127.0.0.1:1'}\n";
    private static final String TOKEN = "admin-token: s3cret\n";
    private static final String CONTEXT_PATH = "server.servlet.context-path: /wd\n";
    private static final Mover SERVED = new Mover();

    private static Server server;
    private static int port;

    @TempDir
    Path home;

    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @BeforeAll
    static void startServer(@TempDir Path folder) {
        server = serve(folder, CONTEXT_PATH);
        port = server.listenHttp().get(0).getPort();
    }

    private static Server serve(Path folder, String keys) {
        String yaml = PRIMARY + TOKEN + keys
                + "port: 0\nbind-address: 127.0.0.1\nserver.port: 0\nserver.address: 127.0.0.1\n";
        return Server.start(Sources.of(Source.of("wd.yml", yaml)), List.of(SERVED), folder);
    }

    @AfterAll
    static void stopServer() {
        server.close();
    }

    @BeforeEach
    void install() throws IOException {
        System.setProperty("wd.home", home.toString());
        install("mover", Mover.class);
        configure(TOKEN + CONTEXT_PATH + "server.port: " + port);
        SERVED.requests.drainPermits();
    }

    @AfterEach
    void clearProperties() {
        System.clearProperty("wd.home");
        System.clearProperty("mover.started.by");
    }

    private void install(String name, Class<? extends Plugin> plugin) throws IOException {
        Path jar =
                Files.createDirectories(home.resolve("plugins").resolve(name)).resolve("plugin.jar");
        try (JarOutputStream entries = new JarOutputStream(Files.newOutputStream(jar))) {
            entries.putNextEntry(new JarEntry("META-INF/services/" + Plugin.class.getName()));
            entries.write(plugin.getName().getBytes(UTF_8));
            for (Class<?> type : Mover.class.getNestMembers()) {
                String file = type.getName().replace('.', '/') + ".class";
                entries.putNextEntry(new JarEntry(file));
                try (InputStream bytes = Mover.class.getResourceAsStream("/" + file)) {
                    bytes.transferTo(entries);
                }
            }
        }
    }

    private void configure(String keys) throws IOException {
        Files.writeString(home.resolve("wd.yml"), PRIMARY + keys);
    }

    private int run(String... arguments) {
        out.getBuffer().setLength(0);
        err.getBuffer().setLength(0);
        int exitCode = Main.run(new PrintWriter(out), new PrintWriter(err), arguments);
        assertThat(out + "" + err).doesNotContain("s3cret", "\tat ");
        return exitCode;
    }

    private int onFiles(String... arguments) {
        return run(Stream.concat(Stream.of(arguments), Stream.of("--federation-config=" + home.resolve("wd.yml")))
                .toArray(String[]::new));
    }

    @Test
    void itReachesItsHandlerAndStartsAndWritesNothing() throws IOException {
        assertThat(onFiles("move", "sales.orders", "--to", "new", "a note", "--dry-run"))
                .as("%s", err)
                .isEqualTo(7);

        assertThat(out.toString().lines()).containsExactly("Order[table=sales.orders, to=new, dryRun=true]", "done");
        assertThat(err.toString().lines()).containsExactly("a note");
        assertThat(System.getProperty("mover.started.by")).isNotEqualTo("mover");
        try (Stream<Path> files = Files.list(home)) {
            assertThat(files.map(file -> file.getFileName().toString())).containsOnly("plugins", "wd.yml");
        }
    }

    @Test
    void progressArrivesWhileTheHandlerWorks() throws Exception {
        Future<Integer> exitCode = Threads.start(() -> onFiles("move", "slow"));
        try {
            Threads.await(() -> out.toString().contains("table=slow"));
            assertThat(exitCode).isNotDone();
        } finally {
            SERVED.proceed.release();
        }

        assertThat(exitCode.get()).isZero();
        assertThat(out.toString()).contains("done");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            move                                  | 64 | Missing required parameter: 'TABLE'
            move t --to                           | 64 | --to
            move t --dry-rn                       | 64 | did you mean --dry-run?
            move t note more                      | 64 | found 'more'
            move t --url=wd:18000                 | 64 | --url takes
            move t --url=http://a:s3cret@localhost | 64 | --url takes
            move t --adminToken=s3cret            | 64 | other users can read a command line
            mvoe t                                | 64 | move
            move t --server.port=-1               | 2  | turn off the HTTP port
            move t --server.port=0                | 2  | name it with --url
            move t --prot=1                       | 2  | unknown key 'prot'
            move taken                            | 1  | answered 409: that name is taken?[2J
            move broken                           | 3  | was cut short
            """)
    void failuresAreToldInALine(String command, int exitCode, String message) {
        assertThat(onFiles(command.split(" ", -1))).as("%s", err).isEqualTo(exitCode);
        assertThat(err.toString()).contains(message);
    }

    @Test
    void aMissingOrWrongTokenAndAStoppedServerAreToldApart() throws IOException {
        configure("server.port: " + port);
        assertThat(onFiles("move", "t")).isEqualTo(2);
        assertThat(err.toString()).contains("needs admin-token");

        configure(CONTEXT_PATH + "admin-token: s3cret-2\nserver.port: " + port);
        assertThat(onFiles("move", "t")).isEqualTo(2);
        assertThat(err.toString()).contains("does not accept the admin-token");

        // Bound and not listening, so no other process can have the port.
        try (Socket reserved = new Socket()) {
            reserved.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            configure(TOKEN + CONTEXT_PATH + "server.port: " + reserved.getLocalPort());
            assertThat(onFiles("move", "t")).isEqualTo(3);
            assertThat(err.toString()).contains("cannot connect to wd at http://");
            assertThat(SERVED.requests.availablePermits()).isZero();

            assertThat(onFiles("move", "t", "--url=http://127.0.0.1:" + port + "/"))
                    .isZero();
        }
    }

    @Test
    void onlyAMistakeInHowToReachWdStopsACommand() throws IOException {
        String keys = TOKEN + CONTEXT_PATH + "server.port: " + port + "\n";
        configure(keys + "clients.max-conections: 5\nfederated-meta-stores: [{name: eu}]");
        assertThat(onFiles("move", "t")).as("%s", err).isZero();
        assertThat(err.toString()).contains("wd: warning:", "unknown key 'max-conections'");

        Path serverFile = Files.writeString(home.resolve("server.yml"), keys);
        configure("federated-meta-stores: [");
        assertThat(onFiles("move", "t", "--server-config=" + serverFile))
                .as("%s", err)
                .isZero();
        assertThat(err.toString()).contains("wd: warning:", "not YAML");

        SERVED.requests.drainPermits();
        for (String mistake :
                List.of("management.server.port: x", "sever.ssl.enabled: true", "server.ssl.enabled: true", "a: [")) {
            configure(keys + mistake);
            assertThat(onFiles("move", "t")).as(mistake).isEqualTo(2);
        }
        assertThat(SERVED.requests.availablePermits()).isZero();
    }

    @Test
    void theTokenFollowsNoRedirectAndPassesNoProxy() {
        List<URI> proxied = new CopyOnWriteArrayList<>();
        ProxySelector before = ProxySelector.getDefault();
        ProxySelector.setDefault(new ProxySelector() {
            @Override
            public List<Proxy> select(URI uri) {
                proxied.add(uri);
                return List.of(Proxy.NO_PROXY);
            }

            @Override
            public void connectFailed(URI uri, SocketAddress address, IOException failure) {}
        });
        try {
            assertThat(onFiles("move", "elsewhere")).isEqualTo(1);
        } finally {
            ProxySelector.setDefault(before);
        }

        assertThat(err.toString()).contains("follow no redirect");
        assertThat(SERVED.requests.availablePermits()).isEqualTo(1);
        assertThat(proxied).noneMatch(uri -> uri.getPort() == port);
    }

    @Test
    void overTlsItTrustsTheCertificateInTheFilesAndNoOther(@TempDir Path folder) throws Exception {
        TestCertificate ca = TestCertificate.authority("CN=ca");
        String own = "keystore: " + ca.issue("CN=wd", "wd.example.com").writeKeyStore(folder.resolve("own.jks")) + "\n";
        String other = "keystore: " + ca.issue("CN=wd", "127.0.0.1").writeKeyStore(folder.resolve("other.jks")) + "\n";
        try (Server secure = serve(folder, own)) {
            String address = "server.port: " + secure.listenHttp().get(0).getPort();

            configure(TOKEN + other + address);
            assertThat(onFiles("move", "t")).isEqualTo(2);
            assertThat(err.toString()).contains("is not trusted, so nothing was sent");
            assertThat(SERVED.requests.availablePermits()).isZero();

            configure(TOKEN + own + address);
            assertThat(onFiles("move", "t")).as("%s", err).isZero();

            configure(TOKEN + own + address + "\nclients.max-conections: 5");
            assertThat(onFiles("move", "t")).as("%s", err).isZero();
        }
    }

    @Test
    void helpComesFromTheDeclaration() {
        assertThat(run("--help")).isZero();
        assertThat(out.toString()).containsSubsequence("serve", "move", "Moves 100% of a ${table}.");

        assertThat(run("move", "--help")).isZero();
        assertThat(out.toString())
                .contains(
                        "Usage: wd move",
                        "TABLE [NOTE]",
                        "--to=METASTORE",
                        "--dry-run",
                        "--url=URL",
                        "--server-config",
                        "Exit codes");
        assertThat(err.toString()).isEmpty();
    }

    @Test
    void clashesAreReportedAndSpareOtherCommands() throws IOException {
        install("rival", Mover.Rival.class);
        String[] problems = {
            "plugins 'mover' and 'rival' both have the command 'move'",
            "the command 'check' of plugin 'rival' is ignored",
            "the name --url is taken"
        };

        assertThat(run("--help")).isZero();
        assertThat(err.toString()).contains(problems);
        assertThat(out.toString()).contains("Greets.").doesNotContain("Also", "Moves");
        assertThat(onFiles("check", "--bind-address=127.0.0.1", "--server.address=127.0.0.1"))
                .as("%s", err)
                .isZero();
        assertThat(err.toString()).contains(problems);
        assertThat(onFiles("move", "t")).isEqualTo(2);
        assertThat(run("greet")).isEqualTo(9);
    }

    @Test
    void aBrokenFolderSparesHelpAndVersion() throws IOException {
        Files.writeString(
                Files.createDirectories(home.resolve("plugins/broken")).resolve("a.jar"), "not a jar");

        assertThat(run("--help")).isZero();
        assertThat(out.toString()).contains("move");
        assertThat(err.toString()).contains("wd: warning:", "broken");
        assertThat(run("--version")).isZero();
        assertThat(err.toString()).isEmpty();
        assertThat(run("serve", "--help")).isZero();
        assertThat(err.toString()).isEmpty();
        assertThat(onFiles("move", "t")).isEqualTo(2);
        assertThat(err.toString()).contains("broken");
    }
}
