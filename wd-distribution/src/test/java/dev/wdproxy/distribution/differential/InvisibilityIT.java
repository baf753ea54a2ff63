package dev.wdproxy.distribution.differential;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wdproxy.distribution.harness.HiveRelease;
import dev.wdproxy.distribution.harness.Installation;
import dev.wdproxy.distribution.harness.RunningWd;
import dev.wdproxy.distribution.harness.WdConfig;
import dev.wdproxy.spi.operation.Action;
import dev.wdproxy.spi.operation.HiveVersion;
import dev.wdproxy.spi.operation.Kind;
import dev.wdproxy.spi.operation.Operation;
import dev.wdproxy.spi.operation.Operations;
import dev.wdproxy.spi.operation.Trait;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.apache.thrift.TException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * With one writable primary and every shipped plugin, wd changes no answer and no exception's type. Two equal metastores
 * get the same seeded calls, one of them through wd. These are the only differences allowed:
 *
 * <ol>
 *   <li>Names are made canonical, so the direct call carries them trimmed and in lower case.
 *   <li>Methods, fields and catalogs that the metastore lacks are translated, so they are not sent.
 *   <li>The calls of {@link #isRefusedByDesign}.
 * </ol>
 *
 * -Dseed tries other calls. Hive 3.1 is left out because it hangs up on every unexpected error; see {@link #HANG_UP}.
 */
class InvisibilityIT {
    private static final long SEED = Long.getLong("seed", 1);

    /**
     * A known difference, which these calls do not show because they get no faults: Hive answers some of those by hanging
     * up, at once or when it next lists roles. wd keeps the connection, since Hive's clients would resend the call.
     */
    private static final Set<Action> HANG_UP =
            Set.of(Action.SET_UGI, Action.CREATE_ROLE, Action.GET_REPLICATION_METRICS);

    @TempDir
    Path folder;

    private final List<String> differences = new ArrayList<>();
    private final Set<Operation> succeeded = new HashSet<>();
    private final Set<Operation> failed = new HashSet<>();
    private int compared;

    @Test
    void onHive40() throws Exception {
        compare(HiveRelease.V4_0, HiveVersion.V4_0_1, SEED, 4);
    }

    @Test
    @Tag("full")
    void onHive40WithOtherCalls() throws Exception {
        compare(HiveRelease.V4_0, HiveVersion.V4_0_1, SEED + 1, 8);
    }

    @Test
    @Tag("full")
    void onHive23() throws Exception {
        compare(HiveRelease.V2_3, HiveVersion.V2_3, SEED, 8);
    }

    private static boolean isRefusedByDesign(Operation operation, Answer answer) {
        String reason = answer.succeeded() || !answer.message().startsWith("wd refused") ? "" : answer.message();
        return (operation.kind() == Kind.SECRET && reason.contains("allow-secret-calls"))
                || (operation.action() == Action.SET_META_CONF && reason.contains("meta-conf-keys"));
    }

    private void compare(HiveRelease release, HiveVersion version, long seed, int rounds) throws Exception {
        // A one-way call has no answer to compare.
        List<Operation> methods = new ArrayList<>(Operations.all().stream()
                .filter(operation -> operation.existsIn(version) && !operation.is(Trait.ONEWAY))
                .toList());
        try (ReleaseStructs structs = new ReleaseStructs(release);
                Twin direct = new Twin(release, structs, folder.resolve("twin1"));
                Twin proxied = new Twin(release, structs, folder.resolve("twin2"));
                RunningWd wd = startWd(proxied)) {
            proxied.callThrough(wd.port());
            direct.restore();
            proxied.restore();
            Calls calls = new Calls(structs, version, seed);
            Random order = new Random(seed);
            for (int round = 0; round < rounds; round++) {
                Collections.shuffle(methods, order);
                for (Operation method : methods) {
                    compare(
                            method,
                            round % 4 == 0 || HANG_UP.contains(method.action())
                                    ? calls.plausible(method)
                                    : calls.faulty(method),
                            direct,
                            proxied);
                }
            }
        }
        System.out.printf(
                "%s: %d calls of %d methods, of which %d succeeded at least once and %d failed at least once%n",
                release, compared, methods.size(), succeeded.size(), failed.size());

        assertThat(differences).as("differences with seed %s", seed).isEmpty();
        assertThat(succeeded).as("methods that succeeded").hasSizeGreaterThan(methods.size() / 2);
        assertThat(failed).as("methods that failed").hasSizeGreaterThan(methods.size() / 2);
    }

    private void compare(Operation method, Value arguments, Twin direct, Twin proxied) throws TException {
        Answer through = proxied.call(method, arguments);
        if (isRefusedByDesign(method, through)) {
            return;
        }
        Answer expected = direct.call(method, arguments);
        compared++;
        (expected.succeeded() ? succeeded : failed).add(method);
        if (!through.outcome().equals(expected.outcome())) {
            differences.add("%n%s%s%n  directly: %s%n  through wd: %s".formatted(method, arguments, expected, through));
        }
        if (method.action().name().matches("(DROP|RENAME|ALTER|EXCHANGE)_(CATALOG|DATABASE|TABLE|PARTITIONS?)")
                && (expected.succeeded() || through.succeeded())) {
            direct.restore();
            proxied.restore();
        }
    }

    private RunningWd startWd(Twin primary) throws Exception {
        return Installation.unpack(folder)
                .serve(WdConfig.write(folder.resolve("wd"), "", """
                primary-meta-store:
                  name: primary
                  remote-meta-store-uris: %s
                  access-control-type: READ_AND_WRITE_AND_CREATE
                """.formatted(primary.metastore.uri())));
    }
}
