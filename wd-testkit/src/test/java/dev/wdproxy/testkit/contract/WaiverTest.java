package dev.wdproxy.testkit.contract;

import static dev.wdproxy.testkit.contract.Trial.assertFails;

import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.spi.Target;
import dev.wdproxy.spi.operation.Action;
import java.io.IOException;
import java.net.http.HttpClient;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Sound plugins that fail a check, and the rules for waiving it. */
class WaiverTest {
    private static final Map<ContractCheck, String> OPEN_CLIENT =
            Map.of(ContractCheck.THREADS, "Java 17's HttpClient cannot be closed");

    private static void usesHttpClient(PluginContext context) {
        AtomicReference<HttpClient> client = new AtomicReference<>();
        context.onStart(() -> client.set(HttpClient.newHttpClient()));
    }

    /** After each read of a table, it reads the table again, as a plugin that records lineage might. */
    private static void makesSideReads(PluginContext context) {
        context.intercept(Stage.OBSERVE, Action.GET_TABLE, (call, chain) -> {
            Reply reply = chain.proceed(call);
            for (Target target : call.targets()) {
                if (target.table() != null) {
                    chain.client(call).get_table_req(call.tableRequest(target));
                }
            }
            return reply;
        });
    }

    @Test
    void aPluginThatUsesTheJdksHttpClientPassesOnlyWithAWaiver() {
        assertFails(observer(WaiverTest::usesHttpClient, Map.of())::leavesNothingBehindWhenClosed)
                .hasMessageContaining("SelectorManager' behind after close")
                .hasMessageEndingWith("If this is intended, waive the check:"
                        + " override waivers() to return Map.of(ContractCheck.THREADS, \"the reason\").");

        observer(WaiverTest::usesHttpClient, OPEN_CLIENT).leavesNothingBehindWhenClosed();
    }

    @Test
    void anObserverThatMakesSideReadsPassesOnlyWithWaivers() {
        Trial plain = observer(WaiverTest::makesSideReads, Map.of());
        String reason = "its second read looks like the client's call, changed";
        Trial waived = observer(
                WaiverTest::makesSideReads,
                Map.of(ContractCheck.ACTIVITY, reason, ContractCheck.UNKNOWN_FIELDS, reason));

        assertFails(plain::actsUnlessItOnlyObserves).hasMessageContaining("Map.of(ContractCheck.ACTIVITY, ");
        assertFails(plain::keepsUnknownFields).hasMessageContaining("Map.of(ContractCheck.UNKNOWN_FIELDS, ");
        waived.actsUnlessItOnlyObserves();
        waived.keepsUnknownFields();
    }

    @Test
    void aWaiverLeavesTheOtherChecksInForce() {
        Trial trial = observer(
                context -> {
                    usesHttpClient(context);
                    context.onClose(() -> {
                        throw new IOException("cannot flush");
                    });
                },
                OPEN_CLIENT);

        assertFails(trial::leavesNothingBehindWhenClosed)
                .hasMessageContaining("cannot flush")
                .hasMessageContaining("Map.of(ContractCheck.CLOSE, ")
                .hasMessageNotContaining("SelectorManager");
    }

    @Test
    void aNeedlessWaiverFails() {
        Trial trial = observer(context -> {}, Map.of(ContractCheck.LINKAGE, "it once used TableType"));

        assertFails(trial::usesOnlyWhatAnInstalledPluginCanLoad)
                .hasMessageEndingWith("passes the check LINKAGE, so its waiver is needless; take it out of waivers()");
    }

    @Test
    void aWaiverNeedsAReason() {
        Trial trial = observer(context -> HttpClient.newHttpClient(), Map.of(ContractCheck.DRY_RUN, " "));

        assertFails(trial::startsNothingUnderWdCheck)
                .hasMessageEndingWith("needs a reason for waiving DRY_RUN in waivers()");
    }

    private static Trial observer(Consumer<PluginContext> configure, Map<ContractCheck, String> waivers) {
        return new Trial(() -> configure) {
            @Override
            protected boolean onlyObserves() {
                return true;
            }

            @Override
            protected Map<ContractCheck, String> waivers() {
                return waivers;
            }
        };
    }
}
