package dev.wdproxy.runtime.message;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wdproxy.runtime.wire.Bytes;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.operation.Field;
import dev.wdproxy.spi.operation.Operation;
import dev.wdproxy.spi.operation.Operations;
import dev.wdproxy.spi.operation.Role;
import dev.wdproxy.spi.operation.Shape;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.hadoop.hive.metastore.api.CreationMetadata;
import org.apache.hadoop.hive.metastore.api.NotificationEvent;
import org.apache.hadoop.hive.metastore.api.NotificationEventResponse;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_materialization_invalidation_info_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_next_notification_args;
import org.apache.thrift.TBase;
import org.apache.thrift.TDeserializer;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TJSONProtocol;
import org.apache.thrift.protocol.TType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RenamingTest {
    @RegisterExtension
    final Messages messages = new Messages();

    @Test
    void renamingBytesEqualsDecodingRenamingAndEncoding() throws Exception {
        int changed = 0;
        for (long seed = 0; seed < 8; seed++) {
            RandomStructs random = new RandomStructs(seed);
            for (Operation operation : Operations.all()) {
                for (Shape shape : List.of(operation.arguments(), operation.result())) {
                    if (shape.type().isPresent()) {
                        TBase<?, ?> struct = random.struct(shape);
                        Bytes before = messages.bytes(Messages.encode(struct));
                        Bytes after =
                                NameWalker.walk(before, shape, new Renamer(RenamingTest::rename), messages.scratch);

                        assertThat((Object) normalized(Structs.decode(after, shape), shape))
                                .as("%s, seed %d", shape, seed)
                                .isEqualTo(renameDecoded(Structs.decode(before, shape), shape));
                        changed += after == before ? 0 : 1;
                        messages.free();
                    }
                }
            }
        }
        assertThat(changed).isGreaterThan(1000);
    }

    @Test
    void aCallWithOneNameIsRenamedAsAWalkWould() throws Exception {
        int inPlace = 0;
        for (long seed = 0; seed < 4; seed++) {
            RandomStructs random = new RandomStructs(seed);
            for (Operation operation : Operations.all()) {
                if (operation.arguments().type().isEmpty()) {
                    continue;
                }
                Bytes bytes = Bytes.of(Messages.encode(random.struct(operation.arguments())));
                Arguments before;
                try {
                    // Checked twice, since only names that came in canonical form are replaced in place.
                    before = Arguments.checked(
                            operation,
                            Arguments.checked(operation, bytes, messages.scratch)
                                    .bytes(),
                            messages.scratch);
                } catch (TException refused) {
                    continue;
                }
                for (String name : List.of("other", " Upper ", "", "@spark#db", "a#b", "!", "a.b", "\u00e9t\u00e9")) {
                    assertThat(outcome(() -> before.renameDatabases(old -> name, messages.scratch)
                                    .renameDatabases(old -> old + "2", messages.scratch)))
                            .as("%s to '%s', seed %d", operation, name, seed)
                            .isEqualTo(outcome(() -> before.visit(new Renamer(old -> name), messages.scratch)
                                    .visit(new Renamer(old -> old + "2"), messages.scratch)));
                }
                inPlace += before.soleDatabase() == null ? 0 : 1;
                messages.free();
            }
        }
        assertThat(inPlace).isGreaterThan(200);
    }

    private static Object outcome(Callable<Arguments> renaming) throws Exception {
        try {
            Arguments after = renaming.call();
            return List.of(
                    ByteBuffer.wrap(after.bytes().toArray()),
                    after.targets(),
                    after.collected().catalog(),
                    after.collected().hasMarkers(),
                    after.writesNamed());
        } catch (TException e) {
            return e.getMessage();
        }
    }

    /** One name grows, one shrinks, one stays. */
    private static String rename(String name) {
        return name.equals("hr") ? name : name.length() > 100 ? "short" : "b_" + name;
    }

    private static TBase<?, ?> renameDecoded(TBase<?, ?> struct, Shape shape) throws Exception {
        return rewrite(struct, shape, true);
    }

    /** JSON is compared as Hive's classes write it, since the order in a map is free. */
    private static TBase<?, ?> normalized(TBase<?, ?> struct, Shape shape) throws Exception {
        return rewrite(struct, shape, false);
    }

    private static TBase<?, ?> rewrite(TBase<?, ?> struct, Shape shape, boolean renames) throws Exception {
        for (Field field : shape.fields()) {
            Object value = Structs.get(struct, field.id());
            if (value != null) {
                Structs.set(struct, field.id(), rewriteValue(value, field.role(), renames));
            }
        }
        return struct;
    }

    private static Object rewriteValue(Object value, Role role, boolean renames) throws Exception {
        if (value instanceof TBase<?, ?> struct) {
            return rewrite(struct, Shape.named(struct.getClass().getSimpleName()), renames);
        } else if (value instanceof Collection<?> items) {
            Collection<Object> copy = value instanceof Set ? new HashSet<>() : new ArrayList<>();
            for (Object item : items) {
                copy.add(rewriteValue(item, role, renames));
            }
            return copy;
        } else if (value instanceof Map<?, ?> map) {
            Map<Object, Object> copy = new HashMap<>();
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                copy.put(rewriteValue(entry.getKey(), role, renames), rewriteValue(entry.getValue(), null, renames));
            }
            return copy;
        } else if (role == Role.TABLE_JSON || role == Role.PARTITION_JSON) {
            Shape shape = Shape.named(role == Role.TABLE_JSON ? "Table" : "Partition");
            TBase<?, ?> struct = Structs.create(shape);
            new TDeserializer(new TJSONProtocol.Factory()).deserialize(struct, ((String) value).getBytes(UTF_8));
            return RandomStructs.json(rewrite(struct, shape, renames));
        } else if (renames && role == Role.DATABASE) {
            return rename((String) value);
        } else if (renames && (role == Role.QUALIFIED_TABLE || role == Role.WRITE_IDS)) {
            List<String> parts = new ArrayList<>();
            for (String part : ((String) value).split("\\$", -1)) {
                int dot = part.indexOf('.');
                parts.add(dot < 0 ? part : rename(part.substring(0, dot)) + part.substring(dot));
            }
            return String.join("$", parts);
        }
        return value;
    }

    @Test
    void unknownFieldsAndEnumValuesSurvive() throws Exception {
        Reply renamed = messages.reply("get_function", function("sales")).renameDatabases(RenamingTest::rename);

        assertThat(((ByteReply) renamed).bytes().toArray()).isEqualTo(function("b_sales"));
    }

    private static byte[] function(String database) {
        Struct function = new Struct()
                .text(77, "sales")
                .text(2, database)
                .i32(5, 99)
                .list(78, TType.STRUCT, new Struct().text(2, "sales").bytes());
        return new Struct().struct(0, function).i64(42, 1).bytes();
    }

    @Test
    void aJsonSnapshotStaysInSyncWithTheTablesUsed() throws Exception {
        CreationMetadata metadata = new CreationMetadata("hive", "sales", "v", Set.of("sales.t"));
        metadata.setValidTxnList("{\"tableSnapshots\":{\"sales.t\":{\"snapshotId\":1},\"hr.u\":{\"snapshotId\":2}}}");

        CreationMetadata renamed = messages.call(new get_materialization_invalidation_info_args(metadata, null))
                .renameDatabases(RenamingTest::rename)
                .find(CreationMetadata.class)
                .get(0);

        assertThat(renamed.getTablesUsed()).containsExactly("b_sales.t");
        assertThat(renamed.getValidTxnList())
                .isEqualTo(metadata.getValidTxnList().replace("sales.t", "b_sales.t"));
    }

    @Test
    void aCompressedEventIsRenamedInside() throws Exception {
        String message =
                "{\"db\":\"sales\",\"location\":\"/sales.db\",\"dbJson\":\"{\\\"1\\\":{\\\"str\\\":\\\"sales\\\"}}\"}";
        ByteArrayOutputStream compressed = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(compressed)) {
            out.write(message.getBytes(UTF_8));
        }
        NotificationEvent event = new NotificationEvent(
                1, 1, "CREATE_DATABASE", Base64.getEncoder().encodeToString(compressed.toByteArray()));

        String renamed = messages.call(new get_next_notification_args())
                .reply(new NotificationEventResponse(List.of(event)))
                .renameDatabases(RenamingTest::rename)
                .find(NotificationEvent.class)
                .get(0)
                .getMessage();

        try (GZIPInputStream in =
                new GZIPInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(renamed)))) {
            assertThat(new String(in.readAllBytes(), UTF_8)).isEqualTo(message.replace("\"sales", "\"b_sales"));
        }
    }
}
