package dev.wdproxy.runtime.message;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.wdproxy.runtime.wire.Bytes;
import dev.wdproxy.spi.Mapper;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.operation.Operation;
import dev.wdproxy.spi.operation.Operations;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.Function;
import org.apache.hadoop.hive.metastore.api.GetAllFunctionsResponse;
import org.apache.hadoop.hive.metastore.api.GetTablesResult;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.TableMeta;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_all_functions_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_table_meta_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_table_objects_by_name_req_result;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class MappingTest {
    @RegisterExtension
    final Messages messages = new Messages();

    @Test
    void mappingKeepsWhatHivesClassesDoNotKnowAtEveryDepth() throws Exception {
        Random random = new Random(5);
        for (int i = 0; i < 200; i++) {
            int unknownId = 30 + random.nextInt(30_000);
            int unknownEnum = 50 + random.nextInt(1000);
            int columns = random.nextInt(60);

            Reply mapped = messages.reply("get_partition", partition("/old", "c0", unknownId, unknownEnum, columns))
                    .map(Partition.class, partition -> {
                        partition.getSd().setLocation("/new");
                        partition.getSd().getCols().get(0).setName("first");
                        return partition;
                    });

            assertThat(((ByteReply) mapped).bytes().toArray())
                    .isEqualTo(partition("/new", "first", unknownId, unknownEnum, columns));
            messages.free();
        }
    }

    @Test
    void mapHavingTakesOnlyTheStructsWithAValueInOneOfTheFields() throws Exception {
        Set<Table._Fields> texts = Set.of(Table._Fields.VIEW_ORIGINAL_TEXT, Table._Fields.VIEW_EXPANDED_TEXT);
        List<Table> tables = List.of(new Table(), new Table(), new Table(), new Table());
        tables.get(0).setTableName("a name");
        tables.get(1).setViewOriginalText("");
        tables.get(2).setViewOriginalText("x");
        tables.get(3).setViewExpandedText("y");
        Mapper<Table, Table> mark = table -> {
            table.setOwner("mapped");
            return table;
        };
        Reply without = tables(tables.subList(0, 2));

        assertThat(without.mapHaving(Table.class, texts, mark)).isSameAs(without);
        assertThat(tables(tables).mapHaving(Table.class, texts, mark).find(Table.class))
                .map(Table::getOwner)
                .containsExactly(null, null, "mapped", "mapped");
    }

    private Reply tables(List<Table> tables) throws Exception {
        return messages.reply(
                "get_table_objects_by_name_req",
                Messages.encode(
                        new get_table_objects_by_name_req_result(new GetTablesResult(tables), null, null, null)));
    }

    /** A partition with unknown fields, and without the fields that Hive's class would fill in with defaults. */
    private static byte[] partition(String location, String firstColumn, int unknownId, int unknownEnum, int columns) {
        byte[][] cols = IntStream.rangeClosed(0, columns)
                .mapToObj(i -> new Struct()
                        .text(1, i == 0 ? firstColumn : "c" + i)
                        .i32(unknownId, i)
                        .bytes())
                .toArray(byte[][]::new);
        Struct sd = new Struct()
                .list(1, TType.STRUCT, cols)
                .text(2, location)
                .struct(7, new Struct().i32(7, unknownEnum))
                .text(unknownId, "v");
        return new Struct()
                .struct(0, new Struct().text(2, "sales").struct(6, sd).i64(unknownId, 7))
                .bytes();
    }

    @Test
    void batchesKeepUnknownFieldsWithWhatIsChangedMovedOrCopied() throws Exception {
        List<List<String>> seen = new ArrayList<>();

        Reply mapped = messages.reply(
                        "get_partitions", partitions(named("a", 1), named("b", 2), named("c", 3), named("d", 4)))
                .mapLists(Partition.class, 3, Partition::getTableName, batch -> {
                    seen.add(batch.stream().map(Partition::getTableName).toList());
                    if (batch.size() == 1) {
                        return List.of();
                    }
                    batch.get(0).setTableName("renamed");
                    return List.of(batch.get(2).deepCopy(), batch.get(0));
                });

        assertThat(seen).containsExactly(List.of("a", "b", "c"), List.of("d"));
        assertThat(((ByteReply) mapped).bytes().toArray()).isEqualTo(partitions(named("c", 3), named("renamed", 1)));
    }

    @Test
    void aCopyGetsNoUnknownFieldsIfItsKeyIsShared() throws Exception {
        Reply mapped = messages.reply("get_partitions", partitions(named("a", 1), named("a", 2)))
                .mapLists(
                        Partition.class,
                        9,
                        Partition::getTableName,
                        batch -> List.of(batch.get(1).deepCopy()));

        assertThat(((ByteReply) mapped).bytes().toArray())
                .isEqualTo(
                        partitions(new Struct().text(3, "a").i32(4, 0).i32(5, 0).bytes()));
    }

    private static byte[] named(String table, int unknown) {
        return new Struct().text(3, table).i32(90, unknown).bytes();
    }

    private static byte[] partitions(byte[]... elements) {
        return new Struct().list(0, TType.STRUCT, elements).bytes();
    }

    @Test
    void elementsKeepTheirUnknownFieldsWhenAnotherIsRemoved() throws Exception {
        byte[] a = new Struct().text(1, "a").i32(90, 1).bytes();
        byte[] b = new Struct().text(1, "b").i32(90, 2).bytes();

        Reply mapped = messages.reply("get_partition", withColumns(a, b)).map(Partition.class, partition -> {
            partition.getSd().getCols().remove(0);
            return partition;
        });

        assertThat(((ByteReply) mapped).bytes().toArray()).isEqualTo(withColumns(b));
    }

    private static byte[] withColumns(byte[]... columns) {
        return new Struct()
                .struct(0, new Struct().struct(6, new Struct().list(1, TType.STRUCT, columns)))
                .bytes();
    }

    @Test
    void mapReachesEveryStructOfItsClassInAnyResult() throws Exception {
        RandomStructs random = new RandomStructs(9);
        int seen = 0;
        for (Operation operation : Operations.all()) {
            if (operation.result().type().isPresent() && operation.result().contains(FieldSchema.class)) {
                TBase<?, ?> result = random.struct(operation.result());
                int count = result.toString().split("FieldSchema\\(", -1).length - 1;

                Reply mapped = messages.reply(operation.name(), Messages.encode(result))
                        .map(FieldSchema.class, column -> new FieldSchema("mapped", "int", null));

                assertThat(mapped.find(FieldSchema.class))
                        .as(operation.name())
                        .hasSize(count)
                        .allMatch(column -> column.getName().equals("mapped"));
                seen += count;
                messages.free();
            }
        }
        assertThat(seen).isGreaterThan(20);
    }

    @Test
    void filterExpandAndAppendKeepCountsRightOnDisk() throws Exception {
        List<TableMeta> rows = IntStream.range(0, 3000)
                .mapToObj(i -> new TableMeta("db" + i % 3, "t" + i, "VIEW"))
                .toList();
        Reply reply = messages.call(new get_table_meta_args()).reply(rows);

        assertThat(reply.filter(TableMeta.class, row -> row.getDbName().equals("db1"))
                        .find(TableMeta.class))
                .hasSize(1000);
        assertThat((List<?>)
                        reply.retain(target -> !"t7".equals(target.table())).value())
                .hasSize(2999);
        assertThat((List<?>) reply.append(List.of(reply, reply)).value()).hasSize(9000);
        assertThat(reply.expandDatabases(name -> name.equals("db0") ? List.of("x", "y") : List.of())
                        .find(TableMeta.class))
                .hasSize(2000)
                .startsWith(new TableMeta("x", "t0", "VIEW"), new TableMeta("y", "t0", "VIEW"));
    }

    @Test
    void appendCopesWithAnAbsentList() throws Exception {
        ByteCall call = messages.call(new get_all_functions_args());
        GetAllFunctionsResponse one = new GetAllFunctionsResponse();
        one.addToFunctions(new Function());

        assertThat(call.reply(new GetAllFunctionsResponse())
                        .append(List.of(call.reply(one), call.reply(one)))
                        .find(Function.class))
                .hasSize(2);
    }

    @Test
    void anExceptionThatVersionsNumberDifferentlyReachesClientsOfBoth() throws Exception {
        ByteCall call = messages.call(new ThriftHiveMetastore.create_ischema_args());
        Struct text = new Struct().text(1, "no such database");
        Bytes fromHive3 = Bytes.of(new Struct().struct(-1, text).bytes());

        TException thrown = (TException) catchThrowable(() -> call.replyFrom(fromHive3));

        assertThat(thrown).isInstanceOf(NoSuchObjectException.class);
        assertThat(Failures.encode(call.operation(), thrown, call.exchange().scratch())
                        .body()
                        .toArray())
                .isEqualTo(new Struct().struct(2, text).struct(-1, text).bytes());
    }
}
