package dev.wdproxy.testkit.contract;

import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.operation.Action;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.thrift.TBase;
import org.junit.jupiter.api.Test;

/**
 * What every plugin must do, as tests to inherit. They put the plugin into the real runtime, in front of a metastore
 * that answers everything, and send it generated calls of every method.
 *
 * <pre>{@code
 * class WriteFreezeContractTest extends PluginContract {
 *     protected Plugin plugin() {
 *         return new WriteFreeze();
 *     }
 *
 *     protected String configuration() {
 *         return "write-freeze: {databases: [sales]}";
 *     }
 * }
 * }</pre>
 *
 * <p>In both pieces of YAML, {@code ${home}} is a temporary folder and {@code ${second}} the URI of another metastore.
 *
 * <p>Plugin authors extend it, and JUnit runs it. Hooks are called many times, from any thread; none may return null,
 * and a throw fails the test.
 */
public abstract class PluginContract {
    /** A new instance of the plugin. */
    protected abstract Plugin plugin();

    /** The server file, as YAML. It should make the plugin act on {@link #database} or {@link #table}. */
    protected String configuration() {
        return "";
    }

    /** Further keys of the metastore's entry, as YAML. It is the primary, and is called {@code main}. */
    protected String metastoreKeys() {
        return "";
    }

    /** The database that calls aim at. As many name {@code bystander_db.bystander_table}. */
    protected String database() {
        return "sales";
    }

    /** The table that calls aim at. */
    protected String table() {
        return "orders";
    }

    /** The user that clients claim to be. */
    protected String user() {
        return "alice";
    }

    /**
     * Changes a generated struct, of a call or a reply, so that the plugin has something to act on. It comes with every
     * field set, and with "x" in each text that is no name.
     */
    protected void prepare(TBase<?, ?> struct) {}

    /** The other plugins in the chain; by default a minimal router. A plugin that is a router returns none. */
    protected List<Plugin> companions() {
        return List.of(new StandInRouter());
    }

    /** The actions whose variants the plugin means to treat differently, each with the reason. A needless one fails. */
    protected Map<Action, String> variantsThatDiffer() {
        return Map.of();
    }

    /** Whether the plugin leaves every call and reply as it is. If it says so, it is held to that. */
    protected boolean onlyObserves() {
        return false;
    }

    /** Without this, a mistaken configuration would pass all the other tests. */
    @Test
    public final void actsUnlessItOnlyObserves() {
        require(ActivityCheck::run);
    }

    @Test
    public final void treatsAllVariantsOfAnActionAlike() {
        require(VariantCheck::run);
    }

    @Test
    public final void treatsAllSpellingsOfANameAlike() {
        require(SpellingCheck::run);
    }

    @Test
    public final void answersConcurrentCallsAsSingleOnes() {
        require(ConcurrencyCheck::run);
    }

    @Test
    public final void behavesTheSameDuringAndAfterAReload() {
        require(ReloadCheck::run);
    }

    @Test
    public final void leavesNothingBehindWhenClosed() {
        require(CloseCheck::run);
    }

    @Test
    public final void breaksDownOnNoMethod() {
        require(BreakdownCheck::run);
    }

    @Test
    public final void keepsUnknownFields() {
        require(UnknownFieldCheck::run);
    }

    @Test
    public final void usesOnlyWhatAnInstalledPluginCanLoad() {
        require(LinkageCheck::run);
    }

    /** How long a closed plugin's threads and connections get to end. Only a failing test waits it out. */
    Duration grace() {
        return Duration.ofSeconds(15);
    }

    private void require(Check check) {
        Findings findings = new Findings();
        try {
            check.run(this, findings);
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new IllegalStateException("the check could not be run", e);
        }
        findings.failIfAny(() -> plugin().name());
    }

    @FunctionalInterface
    private interface Check {
        void run(PluginContract contract, Findings findings) throws Exception;
    }
}
