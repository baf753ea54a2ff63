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
 *   <li>Methods, fields and catalogs that the metastore lacks are translated, so they are not sent. Two
 *       translations of calls that it has are in {@link #isTranslated}.
 *   <li>The calls of {@link #isRefusedByDesign}.
 *   <li>On Hive 4, older clients are not told that statistics are exact; see {@link #lacksOnlyTheExactMark}.
 * </ol>
 *
 * Where Hive hangs up there is no answer to equal, and a client would resend the call. wd must then say that it failed;
 * see {@link #reportsHangUp}. -Dseed tries other calls.
 */
class InvisibilityIT {
    private static final long SEED = Long.getLong("seed", 1);

    @TempDir
    Path folder;

    private final List<String> differences = new ArrayList<>();
    private final Set<Operation> succeeded = new HashSet<>();
    private final Set<Operation> failed = new HashSet<>();
    private int compared;
    private int hangUps;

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

    @Test
    @Tag("full")
    void onHive31() throws Exception {
        compare(HiveRelease.V3_1, HiveVersion.V3_1, SEED, 8);
    }

    /** wd answers a session's calls itself, so it refuses those on which Hive hangs up. */
    private static boolean reportsHangUp(Operation operation, Answer answer) {
        return !answer.succeeded()
                && answer.message()
                        .matches(
                                operation.kind() == Kind.SESSION
                                        ? "wd (refused|could not complete) .*"
                                        : "wd could not complete .*: (the connection was closed|Connection reset).*");
    }

    /** Where a metastore breaks down on an ordinary call of another release's client. */
    private static boolean isTranslated(Operation operation, Answer direct, Answer through) {
        if (direct.succeeded()) {
            return false;
        }
        // Hive 3 has lost this method's exception slots, which Hive 2's clients read.
        boolean lacksSlot = operation.name().equals("get_table_objects_by_name")
                && direct.message().startsWith("Internal error")
                && through.outcome().matches("(UnknownDB|InvalidOperation|Meta)Exception");
        // Hive 4's clients send an environment context without properties.
        return lacksSlot || direct.message().contains("EnvironmentContext.getProperties()\" is null");
    }

    /** Hive 4 leaves that mark on stale statistics, and an older Hive would answer count(*) from them. */
    private static boolean lacksOnlyTheExactMark(Operation operation, Answer direct, Answer through) {
        return operation.existsIn(HiveVersion.V3_1)
                && through.outcome()
                        .equals(direct.outcome().replaceAll("\"COLUMN_STATS_ACCURATE\": \"\\{\\S*}\", ", ""));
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
                    compare(method, round % 4 == 0 ? calls.plausible(method) : calls.faulty(method), direct, proxied);
                }
            }
        }
        System.out.printf(
                "%s: %d calls of %d methods, of which %d succeeded at least once and %d failed at least once; %d hang-ups%n",
                release, compared, methods.size(), succeeded.size(), failed.size(), hangUps);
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
        hangUps += expected.isHangUp() ? 1 : 0;
        boolean agrees = expected.isHangUp()
                ? reportsHangUp(method, through)
                : through.outcome().equals(expected.outcome())
                        || isTranslated(method, expected, through)
                        || (direct.metastore.release() == HiveRelease.V4_0
                                && lacksOnlyTheExactMark(method, expected, through));
        if (!agrees) {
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
