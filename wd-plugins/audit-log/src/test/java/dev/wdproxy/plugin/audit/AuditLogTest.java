package dev.wdproxy.plugin.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.wdproxy.plugin.resolver.DatabaseResolver;
import dev.wdproxy.spi.Caller;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.config.Secret;
import dev.wdproxy.testkit.Plugins;
import dev.wdproxy.testkit.ProxyExtension;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.GetTablesRequest;
import org.apache.hadoop.hive.metastore.api.LockComponent;
import org.apache.hadoop.hive.metastore.api.LockLevel;
import org.apache.hadoop.hive.metastore.api.LockRequest;
import org.apache.hadoop.hive.metastore.api.LockType;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_database_args;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.config.Configurator;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class AuditLogTest {
    private static final String PREFIXED = "database-resolution: PREFIXED";

    @RegisterExtension
    final ProxyExtension proxy = new ProxyExtension().server(PREFIXED, "audit-log: {}");

    final FakeMetastore a = proxy.primary("a", FakeMetastore.builder());
    final FakeMetastore b = proxy.federated("b", FakeMetastore.builder().database("sales", db -> db.table("t")));

    private JsonNode last() {
        List<JsonNode> lines = Lines.logged(proxy, "INFO");
        return lines.get(lines.size() - 1);
    }

    private static JsonNode untimed(JsonNode line) {
        return ((ObjectNode) line).remove(List.of("time", "duration_ms"));
    }

    private void assertLast(String fields) {
        assertLast("thrift", fields);
    }

    private void assertLast(String frontDoor, String fields) {
        assertThat(untimed(last()))
                .isEqualTo(Lines.parse(("{'address':'127.0.0.1','front_door':'" + frontDoor + "'," + fields + "}")
                        .replace('\'', '"')));
    }

    @Test
    void itIsOffUnlessConfigured() throws Exception {
        proxy.server(PREFIXED).client("alice").get_all_databases();

        assertThat(proxy.log()).noneMatch(line -> line.contains("alice"));
    }

    @Test
    void aLineIsAsTheDocsShowItInTheClientsOwnNames() throws Exception {
        b.on("get_table_req").delay(Duration.ofMillis(30));
        Iface client = proxy.client("alice");
        Instant before = Instant.now().truncatedTo(ChronoUnit.MILLIS);

        client.get_table_req(new GetTableRequest("B_Sales", "t"));

        String shown = Files.readAllLines(Path.of("../../docs/plugins/audit-log.md")).stream()
                .filter(line -> line.startsWith("{"))
                .findFirst()
                .orElseThrow();
        assertThat(Lines.logged(proxy, "INFO")).hasSize(2);
        assertThat(untimed(last())).isEqualTo(untimed(Lines.parse(shown.replace("10.0.4.17", "127.0.0.1"))));
        assertThat(Instant.parse(last().get("time").asText()))
                .isBetween(before, Instant.now().minusMillis(30));
        assertThat(last().get("duration_ms").asDouble()).isBetween(30.0, 29_000.0);
    }

    @Test
    void eachOutcomeIsRecorded() throws Exception {
        Iface client = proxy.client("bob");
        assertLast("'user':'bob','operation':'set_ugi','outcome':'answered','metastores':[],'objects':[]");

        assertThatThrownBy(() -> client.set_ugi("alice", List.of())).hasMessageContaining("refused");
        assertLast("'user':'bob','operation':'set_ugi','outcome':'refused','metastores':[],'objects':[]");

        client.get_databases("*l*");
        assertLast("'user':'bob','operation':'get_databases','outcome':'answered','metastores':['a','b'],"
                + "'database_pattern':'*l*','objects':[]");

        assertThatThrownBy(() -> client.drop_table("b_sales", "t", true)).hasMessageContaining("refused");
        assertLast("'user':'bob','operation':'drop_table','outcome':'refused','metastores':['b'],"
                + "'objects':[{'catalog':'hive','database':'b_sales','table':'t','access':'write'}]");

        assertThatThrownBy(() -> client.get_database("@spark#gone")).isInstanceOf(NoSuchObjectException.class);
        assertLast("'user':'bob','operation':'get_database','outcome':'declared_exception','metastores':['a'],"
                + "'error':'NoSuchObjectException','objects':[{'catalog':'spark','database':'gone','access':'read'}]");

        b.stop();
        assertThatThrownBy(() -> proxy.client().get_database("b_sales")).hasMessageContaining("unavailable");
        assertLast("'user':null,'operation':'get_database','outcome':'failed','metastores':['b'],"
                + "'error':'MetastoreUnavailableException',"
                + "'objects':[{'catalog':'hive','database':'b_sales','access':'read'}]");
    }

    @Test
    void aPluginsCallsNameItAsTheirFrontDoorAndItsChecksHaveNoLine() throws Exception {
        AtomicReference<PluginContext> context = new AtomicReference<>();
        proxy.plugins(new AuditLog(), new DatabaseResolver(), Plugins.named("rest", context::set))
                .start();
        Caller bob = new Caller(Optional.of("bob"), List.of(), Optional.of(InetAddress.getLoopbackAddress()));

        context.get().check(bob, new get_database_args("default"));
        assertThat(Lines.logged(proxy, "INFO")).isEmpty();

        context.get().client(bob).get_all_databases();
        assertLast(
                "plugin:rest",
                "'user':'bob','operation':'get_all_databases','outcome':'answered','metastores':['a','b'],'objects':[]");

        assertThatThrownBy(() -> context.get().client(bob).get_database("x".repeat(2000)))
                .hasMessageContaining("refused");
        assertLast(
                "plugin:rest",
                "'user':'bob','operation':'get_database','outcome':'refused','error':'malformed','metastores':[],'objects':[]");
    }

    @Test
    void aProxyUserIsRecordedBesideTheUserForWhomItActs() throws Exception {
        proxy.server(
                PREFIXED,
                "audit-log: {}",
                "configuration-properties: {hadoop.proxyuser.trino.hosts: '*', hadoop.proxyuser.trino.users: alice}");
        Caller trino = Caller.INTERNAL.provenAs("trino", new Caller.Proof("certificate"));

        proxy.start().client(trino.actingFor("alice")).get_all_databases();

        assertThat(last().get("user").asText()).isEqualTo("alice");
        assertThat(last().get("proxy_user").asText()).isEqualTo("trino");
    }

    @Test
    void anAuthenticatedCallerIsRecordedAsItselfWhateverItClaimsAndWithoutItsCredential() throws Exception {
        Caller unknown = new Caller(Optional.empty(), List.of(), Optional.of(InetAddress.getLoopbackAddress()));
        Caller.Proof proof = new Caller.Proof("jwt", Optional.of(Secret.parse("a.b.c")));

        Iface client = proxy.start().client(unknown.provenAs("alice", proof));

        assertThatThrownBy(() -> client.set_ugi("root", List.of())).hasMessageContaining("may not act as");

        assertLast(
                "embedder",
                "'user':'alice','proof':'jwt','operation':'set_ugi','outcome':'refused','metastores':[],'objects':[]");
    }

    @Test
    void callsThatNeverReachTheChainAreRecorded() throws Exception {
        proxy.server(PREFIXED, "audit-log: {}", "clients.max-request-size: 64KB");
        String refused = "'outcome':'refused','metastores':[],'objects':[],";

        assertThatThrownBy(() -> proxy.rawClient().call("get_tabel", new byte[1]))
                .isInstanceOf(TException.class);
        assertLast(refused + "'user':null,'operation':null,'error':'unknown_method'");

        assertThatThrownBy(() -> proxy.rawClient().call("drop_table", new byte[] {TType.BYTE, 0, 1, 7, 0}))
                .isInstanceOf(TException.class);
        assertLast(refused + "'user':null,'operation':'drop_table','error':'malformed'");

        assertThatThrownBy(() -> proxy.client("bob").get_databases("x".repeat(100_000)))
                .isInstanceOf(TException.class);
        assertLast(refused + "'user':'bob','operation':'get_databases','error':'too_large'");
    }

    /** Observers also see a name that the runtime refuses. */
    private Iface claiming(String name) {
        return proxy.start().client(Caller.INTERNAL.claiming(name, List.of()));
    }

    @Test
    void aNameStaysOneFieldWhateverIsInIt() throws Exception {
        String name = "x\"}\n{\"user\":\"bob\\\r\u2028\u0085\u001b[2j{}${env:home}\u00e9";

        assertThatThrownBy(() -> claiming(name).get_table_req(new GetTableRequest(name, name)))
                .isInstanceOf(TException.class);

        assertThat(proxy.log())
                .filteredOn(line -> line.startsWith("INFO {"))
                .hasSize(1)
                .allMatch(line -> line.matches("[ -~]+"));
        assertThat(List.of("/user", "/objects/0/database", "/objects/0/table"))
                .map(field -> last().at(field).asText())
                .containsOnly(name);
    }

    @Test
    void aLineIsBoundedAndSaysHowManyObjectsItLacks() throws Exception {
        String wide = "\u00e9".repeat(255) + "\ud83d\ude00" + "\u00e9".repeat(100);
        GetTablesRequest request = new GetTablesRequest(wide);
        request.setCatName(wide);
        request.setTblNames(IntStream.range(0, 1000).mapToObj(i -> wide + i).toList());

        assertThatThrownBy(() -> claiming(wide.repeat(100)).get_table_objects_by_name_req(request))
                .isInstanceOf(TException.class);

        assertThat(proxy.log()).allMatch(line -> line.length() < 16 * 1024);
        assertThat(last().get("objects").size() + last().get("objects_omitted").asInt())
                .isEqualTo(1000);
        assertThat(last().at("/objects/0/table").asText()).isEqualTo("\u00e9".repeat(255) + "...");
    }

    @Test
    void noNumberOfReadsHidesAWrite() throws Exception {
        List<LockComponent> locks = new ArrayList<>();
        IntStream.range(0, 1000)
                .forEach(i -> locks.add(new LockComponent(LockType.SHARED_READ, LockLevel.DB, "db" + i)));
        locks.add(new LockComponent(LockType.EXCLUSIVE, LockLevel.DB, "written"));

        assertThatThrownBy(() -> proxy.client().lock(new LockRequest(locks, "bob", "host")))
                .hasMessageContaining("refused");

        assertThat(last().get("objects_omitted").asInt()).isPositive();
        assertThat(last().at("/objects/0/database").asText()).isEqualTo("written");
    }

    @Test
    void aLoggerThatWouldDropTheLinesIsPointedOut() {
        Configurator.setLevel("audit", Level.WARN);
        try {
            proxy.start();
        } finally {
            Configurator.setLevel("audit", Level.INFO);
        }

        assertThat(proxy.log()).anyMatch(line -> line.startsWith("ERROR audit-log records nothing"));
    }
}
