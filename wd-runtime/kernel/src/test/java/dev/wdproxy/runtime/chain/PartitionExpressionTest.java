package dev.wdproxy.runtime.chain;

import static dev.wdproxy.testkit.fake.ReceivedCallsAssert.assertThatCalls;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.runtime.KernelExtension;
import dev.wdproxy.spi.operation.HiveVersion;
import dev.wdproxy.spi.operation.Operation;
import dev.wdproxy.spi.operation.Operations;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.DropPartitionsExpr;
import org.apache.hadoop.hive.metastore.api.DropPartitionsRequest;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.PartitionsByExprRequest;
import org.apache.hadoop.hive.metastore.api.RequestPartsSpec;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.thrift.TException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** With no plugin at all, a server gets only the partition expressions that it can read. */
class PartitionExpressionTest {
    private static final String OLD = "\1\1\0java.util.ArrayLis\364";
    private static final String NEW = "\1\0org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDes\343";

    /** Operands in a named class of list, in a registered one, and none. */
    private static final List<String> BEFORE_HIVE_4 = List.of(OLD, "\1\17\1\2", "\1\0\1\0org");

    private static final List<String> HIVE_4 = List.of(NEW, "(p='a') OR (p='b')", "", "\377");
    private static final List<String> NEITHER = List.of("\0", "\1", "\1\0", "\17\1\2", "\201\0\1\0java", "\377\377");

    private static final Map<String, Sender> METHODS = Map.of(
            "get_partitions_by_expr", (client, bytes) -> client.get_partitions_by_expr(read(bytes)),
            "get_partitions_spec_by_expr", (client, bytes) -> client.get_partitions_spec_by_expr(read(bytes)),
            "get_partition_names_req", (client, bytes) -> client.get_partition_names_req(read(bytes)),
            "drop_partitions_req", (client, bytes) -> client.drop_partitions_req(drop(bytes)));

    @RegisterExtension
    final KernelExtension proxy = new KernelExtension().plugins().server("unguarded: true");

    @Test
    void theseAreAllTheMethodsThatCarryOne() {
        assertThat(Operations.all())
                .filteredOn(operation -> operation.arguments().contains(PartitionsByExprRequest.class)
                        || operation.arguments().contains(DropPartitionsExpr.class))
                .extracting(Operation::name)
                .containsExactlyInAnyOrderElementsOf(METHODS.keySet());
    }

    @ParameterizedTest
    @EnumSource(HiveVersion.class)
    void noneCrossesTheLine(HiveVersion version) throws Exception {
        FakeMetastore server = proxy.primary("a", FakeMetastore.builder().version(version));
        Iface client = proxy.client();
        boolean isHive4 = version.isAtLeast(HiveVersion.V4_0_0);

        for (Sender method : METHODS.values()) {
            for (String bytes : isHive4 ? BEFORE_HIVE_4 : HIVE_4) {
                assertThatThrownBy(() -> method.send(client, bytes))
                        .isInstanceOf(MetaException.class)
                        .hasMessageContaining("format of Hive " + (isHive4 ? "2 and 3" : "4"))
                        .hasMessageContaining("metastore 'a' (Hive " + version + ") cannot read");
            }
            for (String bytes : NEITHER) {
                assertThatThrownBy(() -> method.send(client, bytes)).hasMessageContaining("in no format");
            }
        }
        assertThatCalls(server).areNone();
    }

    @ParameterizedTest
    @EnumSource(HiveVersion.class)
    void eachReachesAServerOnItsOwnSide(HiveVersion version) throws Exception {
        FakeMetastore server = proxy.primary("a", FakeMetastore.builder().version(version));
        Iface client = proxy.client();

        METHODS.forEach((name, method) -> {
            if (Operations.named(name).existsIn(version)) {
                server.on(name).fail(new NoSuchObjectException("it arrived"));
                for (String bytes : version.isAtLeast(HiveVersion.V4_0_0) ? HIVE_4 : BEFORE_HIVE_4) {
                    assertThatThrownBy(() -> method.send(client, bytes)).hasMessage("it arrived");
                }
            }
        });
    }

    @Test
    void oneForeignExpressionAmongOthersStopsADrop() throws Exception {
        FakeMetastore server = proxy.primary("a", FakeMetastore.builder());

        assertThatThrownBy(() -> proxy.client().drop_partitions_req(drop(NEW, OLD, NEW)))
                .hasMessageContaining("format of Hive 2 and 3");
        assertThatCalls(server).areNone();
    }

    @Test
    void aReadIsNotResentToAServerAcrossTheLine() throws Exception {
        FakeMetastore old = proxy.fake("old", FakeMetastore.builder().version(HiveVersion.V3_1));
        FakeMetastore upgraded = proxy.fake("new", FakeMetastore.builder().version(HiveVersion.V4_0_1));
        Iface client = proxy.primary("a", old.uri() + "," + upgraded.uri()).client();
        old.on("get_partitions_by_expr").dropBefore();

        assertThatThrownBy(() -> client.get_partitions_by_expr(read(OLD))).hasMessageContaining("(Hive 4.0.1)");
        assertThatCalls(old).hasMethods("get_partitions_by_expr");
        assertThatCalls(upgraded).areNone();
    }

    private static PartitionsByExprRequest read(String bytes) {
        return new PartitionsByExprRequest("default", "t", buffer(bytes));
    }

    private static DropPartitionsRequest drop(String... expressions) {
        return new DropPartitionsRequest(
                "default",
                "t",
                RequestPartsSpec.exprs(Stream.of(expressions)
                        .map(bytes -> new DropPartitionsExpr(buffer(bytes)))
                        .toList()));
    }

    private static ByteBuffer buffer(String bytes) {
        return ByteBuffer.wrap(bytes.getBytes(ISO_8859_1));
    }

    private interface Sender {
        void send(Iface client, String expression) throws TException;
    }
}
