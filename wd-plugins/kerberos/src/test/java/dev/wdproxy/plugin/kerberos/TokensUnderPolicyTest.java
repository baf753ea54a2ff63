package dev.wdproxy.plugin.kerberos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.plugin.access.AccessControl;
import dev.wdproxy.plugin.policy.UserPolicy;
import dev.wdproxy.spi.Caller;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.testkit.Plugins;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Client;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.cancel_delegation_token_args;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TokensUnderPolicyTest extends Rig {
    private final AtomicReference<PluginContext> door = new AtomicReference<>();

    private void rules(String rules) {
        proxy.plugins(new Kerberos(), new AccessControl(), new UserPolicy(), Plugins.named("door", door::set));
        moreServerKeys = "user-policy: {groups: [{name: staff, users: [alice]}], rules: [" + rules + "]}";
        listener("hadoop.proxyuser.hue.hosts: *", "hadoop.proxyuser.hue.users: *");
    }

    @Test
    void aServiceAndARenewerNeedNoRuleButTheOwnerDoes() throws Exception {
        rules("{allow: [read], users: [alice]}");
        Client service = byTicket("hue");
        Client renewer = byTicket("bob");

        String token = service.get_delegation_token("alice@EXAMPLE.COM", "bob");
        assertThat(renewer.renew_delegation_token(token)).isPositive();
        assertThat(byToken(token).get_all_databases()).contains("sales");
        renewer.cancel_delegation_token(token);

        assertThatThrownBy(() -> service.get_delegation_token("bob", "hue"))
                .hasMessageContaining("user-policy lets 'bob' read nothing");
        assertThatThrownBy(() -> service.get_delegation_token("hue", "hue"))
                .hasMessageContaining("user-policy lets 'hue' read nothing");
        assertThat(proxy.home().resolve("state/state.json")).content().doesNotContain("token/");
    }

    @Test
    void aCheckCancelsNoToken() throws Exception {
        rules("{allow: [read], users: [alice]}");
        String token = byTicket("alice").get_delegation_token("alice", "");
        Caller alice = Caller.INTERNAL.provenAs("alice", new Caller.Proof("kerberos"));

        assertThatThrownBy(() -> door.get().check(alice, new cancel_delegation_token_args(token)))
                .hasMessageContaining("cannot be checked in advance");

        assertThat(byToken(token).get_all_databases()).contains("sales");
    }

    /** A token is used from other hosts than the one that fetches it. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            true  | {allow: [read], groups: [staff], databases: [sales], tables: [t]}
            true  | {allow: [read], users: [alice], networks: [10.0.0.0/8]}
            true  | {allow: [read], networks: [10.0.0.0/8]}
            true  | {allow: [read], users: [alice]}, {deny: [read], networks: [127.0.0.0/8]}
            true  | {allow: [read], users: [alice]}, {deny: [read], users: [alice], databases: [hr]}
            false | {allow: [read], users: [bob], networks: [127.0.0.0/8]}
            false | {allow: [read], users: ['*']}, {deny: [read], groups: [staff]}
            """)
    void anOwnerGetsATokenIfItMayReadSomethingFromSomewhere(boolean gets, String rules) throws Exception {
        rules(rules);
        Client alice = byTicket("alice");

        if (gets) {
            assertThat(alice.get_delegation_token("alice", "")).isNotEmpty();
        } else {
            assertThatThrownBy(() -> alice.get_delegation_token("alice", ""))
                    .hasMessageContainingAll("wd refused", "user-policy lets 'alice' read nothing");
        }
    }
}
