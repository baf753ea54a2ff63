package dev.wdproxy.runtime.message;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.runtime.memory.Budget;
import dev.wdproxy.runtime.memory.MemoryBudgetException;
import dev.wdproxy.runtime.wire.Scratch;
import dev.wdproxy.runtime.wire.SpillSpace;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.Target;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.apache.hadoop.hive.metastore.api.GetTablesRequest;
import org.apache.hadoop.hive.metastore.api.LockComponent;
import org.apache.hadoop.hive.metastore.api.LockLevel;
import org.apache.hadoop.hive.metastore.api.LockRequest;
import org.apache.hadoop.hive.metastore.api.LockType;
import org.apache.hadoop.hive.metastore.api.NotificationEvent;
import org.apache.hadoop.hive.metastore.api.NotificationEventResponse;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.PartitionListComposingSpec;
import org.apache.hadoop.hive.metastore.api.PartitionSpec;
import org.apache.hadoop.hive.metastore.api.PartitionSpecWithSharedSD;
import org.apache.hadoop.hive.metastore.api.PartitionWithoutSD;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.TableMeta;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_all_tables_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_all_tables_result;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_next_notification_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_partitions_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_partitions_pspec_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_partitions_pspec_result;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_table_meta_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_table_meta_result;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_table_objects_by_name_req_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.lock_args;
import org.apache.thrift.TBase;
import org.apache.thrift.TDeserializer;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TType;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One call may use 4 MB here. What streams works at any size, and what must be held is refused. */
class SmallBudgetTest {
    private static final int MANY = 60_000;

    @RegisterExtension
    final Messages messages = new Messages();

    private final Budget budget = new Budget(10 << 20, Duration.ZERO);
    private final SpillSpace space =
            new SpillSpace(Path.of(System.getProperty("java.io.tmpdir")), 512 << 10, Long.MAX_VALUE, budget);

    @BeforeEach
    void useTheSmallBudget() {
        messages.scratch = new Scratch(space);
    }

    private static <T> List<T> list(int size, IntFunction<T> each) {
        return IntStream.range(0, size).mapToObj(each).toList();
    }

    private static Partition partition(int index) {
        return new Partition(List.of("v" + index), "db", "t", 0, 0, null, Map.of("key", "value"));
    }

    private Reply tables() throws TException {
        return messages.call(new get_all_tables_args("db")).reply(list(MANY, i -> "a_table_with_a_long_name_" + i));
    }

    private Reply partitions(List<Partition> partitions) throws TException {
        return messages.call(new get_partitions_args("db", "t", (short) -1)).reply(partitions);
    }

    private static <T extends TBase<?, ?>> T asClient(Reply reply, T result) throws TException {
        new TDeserializer().deserialize(result, ((ByteReply) reply).bytes().toArray());
        return result;
    }

    @Test
    void aListingOfNamesIsFilteredRowByRow() throws TException {
        Reply kept = tables().retain(table -> !table.qualifiedName().endsWith("0"));

        assertThat(asClient(kept, new get_all_tables_result()).getSuccess())
                .isEqualTo(list(MANY, i -> "a_table_with_a_long_name_" + i).stream()
                        .filter(name -> !name.endsWith("0"))
                        .toList());
        assertThat(kept.retain(table -> true)).isSameAs(kept);
    }

    @Test
    void rowsAreFilteredExpandedRenamedAndAppendedOneByOne() throws TException {
        Reply rows = messages.call(new get_table_meta_args("*", "*", List.of()))
                .reply(list(MANY, i -> new TableMeta("db", "t" + i, "VIEW")));

        Reply kept = rows.retain(table -> !"t0".equals(table.table()))
                .expandDatabases(database -> List.of("a", "b"))
                .renameDatabases(database -> "x_" + database)
                .append(List.of(rows));

        List<TableMeta> found = asClient(kept, new get_table_meta_result()).getSuccess();
        assertThat(found).hasSize(3 * MANY - 2);
        assertThat(found.get(1)).isEqualTo(new TableMeta("x_b", "t1", "VIEW"));
    }

    @Test
    void everyWayOfDecodingAWholeReplyIsRefusedAndReleasesItsMemory() throws TException {
        Reply tables = tables();
        Reply partitions = partitions(list(2 * MANY, SmallBudgetTest::partition));

        assertThatThrownBy(tables::value).hasMessageContaining("one call may use 4.0 MB");
        assertThatThrownBy(tables::targets).isInstanceOf(MemoryBudgetException.class);
        assertThatThrownBy(() -> tables.raw().read(0, TType.LIST, in -> {
                    List<String> names = new ArrayList<>();
                    for (int left = in.readListBegin().size; left > 0; left--) {
                        names.add(in.readString());
                    }
                    return names;
                }))
                .isInstanceOf(MemoryBudgetException.class);
        assertThatThrownBy(partitions::snapshot).isInstanceOf(MemoryBudgetException.class);
        assertThatThrownBy(() -> partitions.find(Partition.class)).isInstanceOf(MemoryBudgetException.class);
        assertThatThrownBy(() -> partitions.mapLists(Partition.class, Integer.MAX_VALUE, row -> 0, all -> all))
                .isInstanceOf(MemoryBudgetException.class);
        assertThat(budget.status().refusedCalls()).isEqualTo(6);

        messages.free();
        assertThat(budget.status().usedByCalls()).isZero();
        assertThat(space.used()).isZero();
    }

    @Test
    void emptyStructsCountAsTheObjectsThatTheyBecome() throws TException {
        Reply small = partitions(Collections.nCopies(50_000, new Partition()));

        assertThatThrownBy(small::value).isInstanceOf(MemoryBudgetException.class);
    }

    @Test
    void aPluginIsChargedForResultsThatItKeepsButNotForThoseThatItDrops() throws TException {
        Reply batch = partitions(list(100, SmallBudgetTest::partition));

        for (int i = 0; i < 200; i++) {
            assertThat((List<?>) batch.value()).hasSize(100);
        }

        List<Object> collected = new ArrayList<>();
        assertThatThrownBy(() -> {
                    for (int i = 0; i < 200; i++) {
                        collected.addAll((List<?>) batch.value());
                    }
                })
                .isInstanceOf(MemoryBudgetException.class);
        assertThat(collected).hasSizeGreaterThan(2000);
    }

    @Test
    void collectedRepliesSpill() throws TException {
        List<Reply> batches = new ArrayList<>();
        for (int i = 0; i < 40; i++) {
            batches.add(partitions(list(1000, SmallBudgetTest::partition)));
        }

        assertThat(space.used()).isGreaterThan(30 * batches.get(0).size());
        assertThat(batches)
                .allSatisfy(batch -> assertThat(((ByteReply) batch).bytes().toArray())
                        .isEqualTo(((ByteReply) batches.get(0)).bytes().toArray()));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aSpecOfAWholeTableIsMappedInSlices(boolean sharesStorage) throws TException {
        PartitionSpec whole = new PartitionSpec("db", "t", "/old");
        whole.setCatName("after_the_list");
        if (sharesStorage) {
            whole.setSharedSDPartitionSpec(new PartitionSpecWithSharedSD(
                    list(MANY, i -> new PartitionWithoutSD(List.of("v" + i), 0, 0, "/p", Map.of())),
                    new StorageDescriptor()));
        } else {
            whole.setPartitionList(new PartitionListComposingSpec(list(MANY, SmallBudgetTest::partition)));
        }
        Reply reply =
                messages.call(new get_partitions_pspec_args("db", "t", -1)).reply(List.of(whole));

        Reply moved = reply.mapLocations(location -> "/new");
        Reply batched = reply.mapLists(PartitionSpec.class, 1000, spec -> 0, specs -> {
            specs.forEach(spec -> spec.setRootPath("/new"));
            return specs;
        });

        for (Reply mapped : List.of(moved, batched)) {
            List<List<String>> values = new ArrayList<>();
            for (PartitionSpec spec :
                    asClient(mapped, new get_partitions_pspec_result()).getSuccess()) {
                assertThat(spec.getRootPath()).isEqualTo("/new");
                assertThat(spec.getCatName()).isEqualTo("after_the_list");
                if (sharesStorage) {
                    assertThat(spec.getSharedSDPartitionSpec().isSetSd()).isTrue();
                    spec.getSharedSDPartitionSpec().getPartitions().forEach(one -> values.add(one.getValues()));
                } else {
                    spec.getPartitionList().getPartitions().forEach(one -> values.add(one.getValues()));
                }
            }
            assertThat(values).isEqualTo(list(MANY, i -> List.of("v" + i)));
        }
    }

    private Reply compressedEvent(String json) throws Exception {
        ByteArrayOutputStream message = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(Base64.getEncoder().wrap(message))) {
            out.write(json.getBytes(UTF_8));
        }
        NotificationEvent event = new NotificationEvent(1, 1, "CREATE_TABLE", message.toString(UTF_8));
        return messages.call(new get_next_notification_args()).reply(new NotificationEventResponse(List.of(event)));
    }

    @Test
    void anEventCountsAsWhatItInflatesToAndAsItsTree() throws Exception {
        String event = "{\"db\":\"sales\",\"more\":[%s]}";
        Reply fits = compressedEvent(event.formatted('"' + "x".repeat(300_000) + '"'));
        Reply inflates = compressedEvent(event.formatted('"' + "x".repeat(5_000_000) + '"'));
        Reply branches = compressedEvent(event.formatted("{},".repeat(MANY) + "{}"));

        assertThat(fits.targets()).extracting(Target::database).containsExactly("sales");
        assertThatThrownBy(inflates::targets).isInstanceOf(MemoryBudgetException.class);
        assertThatThrownBy(() -> branches.renameDatabases(name -> "b_" + name))
                .isInstanceOf(MemoryBudgetException.class);
        assertThat(budget.status().usedByCalls()).isLessThan(100_000);
    }

    @Test
    void everyNameOfATargetCounts() {
        List<LockComponent> components = list(5000, i -> {
            LockComponent component = new LockComponent(LockType.SHARED_READ, LockLevel.TABLE, "db");
            component.setTablename("t".repeat(1000) + i);
            return component;
        });

        assertThatThrownBy(() -> messages.call(new lock_args(new LockRequest(components, "user", "host"))))
                .isInstanceOf(MemoryBudgetException.class);
    }

    /** These tables fill this budget as 200,000 fill that of a 256 MB heap. */
    @Test
    void manyTablesCanBeNamedAndRenamed() throws TException {
        GetTablesRequest request = new GetTablesRequest("b_db");
        request.setTblNames(list(13_000, i -> "table_" + (100_000 + i)));
        ByteCall call = messages.call(new get_table_objects_by_name_req_args(request));

        assertThat(call.renameDatabases(name -> "db").targets())
                .isEqualTo(list(13_000, i -> new Target("hive", "db", "table_" + (100_000 + i), false)));
        assertThat(call.targets()).hasSize(13_000);
    }

    private ByteCall naming(int tables) throws TException {
        GetTablesRequest request = new GetTablesRequest("db");
        request.setTblNames(Collections.nCopies(tables, "t"));
        return messages.call(new get_table_objects_by_name_req_args(request));
    }

    @Test
    void aRequestsNamesHaveALimitAndCountBelowIt() throws TException {
        assertThat(naming(5000).targets()).hasSize(1);
        assertThatThrownBy(() -> naming(2 * MANY)).isInstanceOf(MemoryBudgetException.class);
        assertThatThrownBy(() -> naming(1_000_001))
                .isInstanceOf(CallRefusedException.class)
                .hasMessage("field tblNames of GetTablesRequest has more than 1000000 names");
    }
}
