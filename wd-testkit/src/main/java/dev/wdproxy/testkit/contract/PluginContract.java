package dev.wdproxy.testkit.contract;

import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.operation.Action;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.thrift.TBase;
import org.junit.jupiter.api.Test;

/**
 * Tests that every plugin should pass, for your own test class to inherit. They run the plugin in the real runtime, in
 * front of a metastore that answers every call, and send it generated calls of every method.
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
 * <p>If your plugin fails a check for a good reason, list the check in {@link #waivers}.
 *
 * <p>Plugin authors extend it, and JUnit runs it. The methods that you override are called many times, from any thread.
 * None may return null, and an exception from one fails the test.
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

    /** The database that half of the calls name. The other half name {@code bystander_db.bystander_table}. */
    protected String database() {
        return "sales";
    }

    /** The table that the calls name in {@link #database}. */
    protected String table() {
        return "orders";
    }

    /** The user that clients claim to be. */
    protected String user() {
        return "alice";
    }

    /**
     * Changes a generated struct, of a call or a reply, so that the plugin has something to act on. The struct has every
     * field set. Each string that is not a name is "x".
     */
    protected void prepare(TBase<?, ?> struct) {}

    /** The other plugins in the chain; by default a minimal router. A plugin that is a router returns none. */
    protected List<Plugin> companions() {
        return List.of(new StandInRouter());
    }

    /**
     * The actions whose variants the plugin treats differently on purpose, each with the reason. A needless entry fails
     * the test. This is narrower than waiving {@link ContractCheck#VARIANTS}.
     */
    protected Map<Action, String> variantsThatDiffer() {
        return Map.of();
    }

    /**
     * The checks that the plugin is allowed to fail, each with the reason.
     *
     * <pre>{@code
     * return Map.of(ContractCheck.THREADS, "Java 17's HttpClient cannot be closed");
     * }</pre>
     *
     * <p>A waived check still runs. Its test fails if the plugin passes the check, or if the reason is blank. A waiver
     * covers all that its check finds, so first run the test without it and read the list.
     */
    protected Map<ContractCheck, String> waivers() {
        return Map.of();
    }

    /** True if the plugin leaves every call and reply unchanged. The contract then checks that it does. */
    protected boolean onlyObserves() {
        return false;
    }

    /** Without this, a mistaken configuration would pass all the other tests. */
    @Test
    public final void actsUnlessItOnlyObserves() {
        require(ContractCheck.ACTIVITY, ActivityCheck::run);
    }

    @Test
    public final void treatsAllVariantsOfAnActionAlike() {
        require(ContractCheck.VARIANTS, VariantCheck::run);
    }

    @Test
    public final void treatsAllSpellingsOfANameAlike() {
        require(ContractCheck.SPELLINGS, SpellingCheck::run);
    }

    @Test
    public final void answersConcurrentCallsAsSingleOnes() {
        require(ContractCheck.CONCURRENCY, ConcurrencyCheck::run);
    }

    @Test
    public final void behavesTheSameDuringAndAfterAReload() {
        require(ContractCheck.RELOAD, ReloadCheck::run);
    }

    @Test
    public final void leavesNothingBehindWhenClosed() {
        Findings threads = new Findings(ContractCheck.THREADS, waivers());
        Findings rest = new Findings(ContractCheck.CLOSE, waivers());
        run((contract, findings) -> CloseCheck.run(contract, threads, findings), rest);
        requirePassed(List.of(threads, rest));
    }

    @Test
    public final void startsNothingUnderWdCheck() {
        require(ContractCheck.DRY_RUN, DryRunCheck::run);
    }

    @Test
    public final void breaksDownOnNoMethod() {
        require(ContractCheck.BREAKDOWN, BreakdownCheck::run);
    }

    @Test
    public final void keepsUnknownFields() {
        require(ContractCheck.UNKNOWN_FIELDS, UnknownFieldCheck::run);
    }

    @Test
    public final void usesOnlyWhatAnInstalledPluginCanLoad() {
        require(ContractCheck.LINKAGE, LinkageCheck::run);
    }

    /** How long a closed plugin's threads and connections may take to end. Only a failing test waits that long. */
    Duration grace() {
        return Duration.ofSeconds(15);
    }

    private void require(ContractCheck name, Check check) {
        Findings findings = new Findings(name, waivers());
        run(check, findings);
        requirePassed(List.of(findings));
    }

    private void run(Check check, Findings findings) {
        try {
            check.run(this, findings);
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new IllegalStateException("the check could not be run", e);
        }
    }

    private void requirePassed(List<Findings> checks) {
        List<String> failures =
                checks.stream().flatMap(findings -> findings.failure().stream()).toList();
        if (!failures.isEmpty()) {
            Throwable cause = checks.stream()
                    .flatMap(findings -> Stream.ofNullable(findings.firstCause()))
                    .findFirst()
                    .orElse(null);
            throw new AssertionError("plugin '" + plugin().name() + "'\n" + String.join("\n", failures), cause);
        }
    }

    @FunctionalInterface
    private interface Check {
        void run(PluginContract contract, Findings findings) throws Exception;
    }
}
