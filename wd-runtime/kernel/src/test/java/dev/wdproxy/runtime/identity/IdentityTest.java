package dev.wdproxy.runtime.identity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.runtime.KernelExtension;
import dev.wdproxy.spi.Caller;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.spi.operation.HiveVersion;
import dev.wdproxy.testkit.fake.FakeMetastore;
import dev.wdproxy.testkit.fake.ReceivedCall;
import java.net.InetAddress;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.hadoop.hive.metastore.api.NotificationEventRequest;
import org.apache.hadoop.hive.metastore.api.NotificationEventsCountRequest;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.thrift.TException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class IdentityTest {
    private static final String PATTERNS = "user-name-patterns: ['(.*)@corp\\.example', 'svc/(.*)']";

    private final List<Caller> judged = new CopyOnWriteArrayList<>();

    private boolean reachedAsWd;

    @RegisterExtension
    final KernelExtension proxy = new KernelExtension().plugins(context -> {
        if (this.reachedAsWd) {
            context.metastores().forEach(context::reachAsWd);
        }
        context.intercept(Stage.GUARD, (call, chain) -> {
            judged.add(call.caller());
            return chain.proceed(call);
        });
    });

    private final FakeMetastore primary =
            proxy.primary("main", FakeMetastore.builder().database("sales"));

    private Iface proven(String user) {
        Caller local = new Caller(Optional.empty(), List.of(), Optional.of(InetAddress.getLoopbackAddress()));
        return proxy.start().client(local.provenAs(user, new Caller.Proof("certificate")));
    }

    private Iface trinoFor(String user) throws TException {
        Iface trino = proven("trino");
        trino.set_ugi(user, List.of("wheel"));
        return trino;
    }

    private static String trinosRules(String hosts, String users, String groups) {
        return """
                configuration-properties:
                  hadoop.proxyuser.trino.hosts: '%s'
                  hadoop.proxyuser.trino.users: '%s'
                  hadoop.proxyuser.trino.groups: '%s'
                  hadoop.user.group.static.mapping.overrides: alice=analysts;bob=
                """.formatted(hosts, users, groups);
    }

    private void assertRulesAndMetastoreSee(String user, Iface client) throws TException {
        client.get_all_tables("sales");
        assertThat(judged).last().extracting(Caller::user).isEqualTo(Optional.of(user));
        assertThat(primary.receivedCalls())
                .last()
                .extracting(ReceivedCall::user)
                .isEqualTo(user);
    }

    private static void assertRefused(Iface client, String reason) {
        assertThatThrownBy(() -> client.get_all_tables("sales")).hasMessageContaining(reason);
    }

    @Test
    void rulesAndMetastoresSeeOneName() throws Exception {
        proxy.server(PATTERNS, trinosRules("*", "alice", ""));

        assertRulesAndMetastoreSee("alice", proven("alice@corp.example"));
        assertRulesAndMetastoreSee("etl", proven("svc/etl"));
        assertRulesAndMetastoreSee("Zoë Smith", proven("Zoë Smith"));
        assertRulesAndMetastoreSee("alice", trinoFor("alice@corp.example"));
        assertRulesAndMetastoreSee("bob", proxy.client("bob@EXAMPLE.COM"));
        assertRulesAndMetastoreSee("hive", proxy.client("hive/host@EXAMPLE.COM"));
    }

    @Test
    void aNameThatCouldBeReadAsAnotherReachesNothing() throws Exception {
        proxy.server(PATTERNS, trinosRules("*", "*", ""));
        List<String> misleading = List.of(" hive", "hive ", "hive\n", "hi\u200bve", "hive\u00a0", "h".repeat(1025));

        for (String name : List.of("hive@other.example", "hive/host", "trino@other.example")) {
            assertRefused(proven(name), "none of user-name-patterns");
            assertThatThrownBy(() -> trinoFor(name)).hasMessageContaining("none of user-name-patterns");
        }
        for (String name : List.of("hive@x@corp.example", "@corp.example", "hive\ud800")) {
            assertRefused(proven(name), "no user's name");
        }
        for (String name : misleading) {
            assertRefused(proven(name), "no user's name");
            Iface client = proxy.client();
            assertThatThrownBy(() -> client.set_ugi(name, List.of())).hasMessageContaining("no user's name");
            assertRefused(client, "no user's name");
        }
        assertThat(judged).isEmpty();
        assertThat(primary.receivedCalls()).isEmpty();
    }

    @Test
    void aClientThatIgnoresARefusalDoesNotGoOnWithItsOwnRights() throws Exception {
        Iface etl = proven("etl");

        assertThatThrownBy(() -> etl.set_ugi("alice", List.of())).hasMessageContaining("may not act as 'alice'");
        assertRefused(etl, "may not act as 'alice'");
        assertRefused(etl, "must name 'etl', or no user");

        etl.set_ugi("etl@EXAMPLE.COM", List.of());
        assertRulesAndMetastoreSee("etl", etl);
    }

    @Test
    void aProxyUserNamesOneUserUntilAnEditTakesTheRightAway() throws Exception {
        proxy.server(trinosRules("127.0.0.1", "alice, bob", ""));
        Iface trino = trinoFor("alice");

        assertThatThrownBy(() -> trino.set_ugi("bob", List.of())).hasMessageContaining("already belongs to 'alice'");
        assertRulesAndMetastoreSee("alice", trino);
        assertThat(judged.get(0).proof().flatMap(Caller.Proof::proxyUser)).contains("trino");
        assertThat(judged.get(0).groups()).isEmpty();

        proxy.server(trinosRules("127.0.0.1", "bob", "")).reload();
        assertRefused(trino, "may not act as 'alice'");
    }

    @Test
    void theRulesMeanWhatTheyDoInHadoop() throws Exception {
        for (String row : List.of(
                "*|alice,*||alice",
                "*||analysts,*|alice",
                "*| * ||alice bob",
                "*||*|alice bob",
                "*|||",
                "10.0.0.1,*|*||",
                "10.0.0.1, localhost|*||alice bob",
                "127.9.9.9/8|bob||bob",
                "127.0.0.2/31|*||",
                "|*|*|")) {
            String[] cells = row.split("\\|", -1);
            proxy.server(trinosRules(cells[0], cells[1], cells[2])).start();
            proxy.reload();
            for (String user : List.of("alice", "bob")) {
                if (cells[3].contains(user)) {
                    assertRulesAndMetastoreSee(user, trinoFor(user));
                } else {
                    assertThatThrownBy(() -> trinoFor(user), "%s", row).hasMessageContaining("may not act as");
                }
            }
        }
    }

    @Test
    void theHostKnowsAUserByItsNameAndNotByItsNumber() throws Exception {
        proxy.server(trinosRules("*", "", "root, wheel"));

        assertRulesAndMetastoreSee("root", trinoFor("root"));
        assertThatThrownBy(() -> trinoFor("0")).hasMessageContaining("do not cover that user");
    }

    @Test
    void rulesThatCannotBeKeptStopTheStart() {
        proxy.server(
                "user-name-patterns: ['.*@corp', '(']",
                trinosRules("10.0.0.0/33", "", "analysts") + "  hadoop.security.group.mapping: LdapGroupsMapping");

        assertThatThrownBy(proxy::start)
                .hasMessageContainingAll(
                        "exactly one group", "no regular expression", "has a range", "groups from the host");
    }

    @Test
    void notificationsAreForProxyUsersWhereHiveWouldSaySo() throws Exception {
        reachedAsWd = true;
        proxy.server(trinosRules("127.0.0.1", "*", ""));
        for (Iface client : List.of(proven("alice"), trinoFor("alice"), proxy.client())) {
            assertThatThrownBy(client::get_current_notificationEventId).hasMessageContaining("only to proxy users");
            assertThatThrownBy(() -> client.get_next_notification(new NotificationEventRequest(0)))
                    .hasMessageContaining("only to proxy users");
            assertThatThrownBy(
                            () -> client.get_notification_events_count(new NotificationEventsCountRequest(0, "sales")))
                    .hasMessageContaining("only to proxy users");
        }
        assertThat(primary.receivedCalls()).isEmpty();
        assertThat(proven("trino").get_current_notificationEventId()).isNotNull();

        for (String prefix : List.of("hive.metastore.", "metastore.metastore.")) {
            String open = "configuration-properties: {" + prefix + "event.db.notification.api.auth: false}";
            proxy.primary("main", primary.uri(), open).reload();
            assertThat(proven("alice").get_current_notificationEventId()).isNotNull();
        }

        proxy.primary("main", FakeMetastore.builder().version(HiveVersion.V2_3));
        proxy.reload();
        assertThat(proven("alice").get_current_notificationEventId()).isNotNull();
    }
}
