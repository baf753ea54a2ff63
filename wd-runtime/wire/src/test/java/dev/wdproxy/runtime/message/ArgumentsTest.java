package dev.wdproxy.runtime.message;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.primitives.Bytes;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.Target;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hive.metastore.api.AddForeignKeyRequest;
import org.apache.hadoop.hive.metastore.api.CommitTxnKeyValue;
import org.apache.hadoop.hive.metastore.api.CommitTxnRequest;
import org.apache.hadoop.hive.metastore.api.DataOperationType;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.GetValidWriteIdsRequest;
import org.apache.hadoop.hive.metastore.api.LockComponent;
import org.apache.hadoop.hive.metastore.api.LockLevel;
import org.apache.hadoop.hive.metastore.api.LockRequest;
import org.apache.hadoop.hive.metastore.api.LockType;
import org.apache.hadoop.hive.metastore.api.SQLForeignKey;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.thrift.protocol.TType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ArgumentsTest {
    @RegisterExtension
    final Messages messages = new Messages();

    @ParameterizedTest
    @CsvSource({"' Sales ',sales,hive", "@HIVE# Sales,@hive#sales,hive", "' @spark#sales',@spark#sales,spark"})
    void namesAreForwardedAsRulesSeeThem(String written, String forwarded, String catalog) throws Exception {
        ByteCall call = messages.call(new ThriftHiveMetastore.drop_table_args(written, "Orders\t", true));

        assertThat(call.targets()).containsExactly(new Target(catalog, "sales", "orders", true));
        assertThat((Object) call.arguments())
                .isEqualTo(new ThriftHiveMetastore.drop_table_args(forwarded, "orders", true));
    }

    @ParameterizedTest
    @ValueSource(strings = {"@hive#@hive#secret", "@hive#secret#", "@hive#secret!", "@secret"})
    void aMarkerThatHiveWouldReadDifferentlyIsRefused(String name) {
        assertThatThrownBy(() -> messages.call(new ThriftHiveMetastore.get_database_args(name)))
                .isInstanceOf(CallRefusedException.class)
                .hasMessageContaining("neither a name nor @catalog#name");
    }

    @ParameterizedTest
    @ValueSource(strings = {"@hive#", "@hive#!", ""})
    void anAbsentOrEmptyNameIsNoTarget(String name) throws Exception {
        ByteCall call = messages.call(new ThriftHiveMetastore.drop_database_args(name, true, true));

        assertThat(call.targets()).isEmpty();
        assertThat(call.writesUnnamed()).isTrue();
        assertThat(((ThriftHiveMetastore.drop_database_args) call.arguments()).getName())
                .isEqualTo(name);
    }

    @Test
    void theSubjectComesFirstAndABareTableIsInItsDatabase() throws Exception {
        Table renamed = new Table();
        renamed.setTableName("u");

        assertThat(messages.call(new ThriftHiveMetastore.alter_table_args("sales", "t", renamed))
                        .targets())
                .containsExactly(new Target("hive", "sales", "t", true), new Target("hive", "sales", "u", true));
    }

    @Test
    void aForeignKeyWritesItsChildAndReadsItsParent() throws Exception {
        SQLForeignKey key = new SQLForeignKey(
                "hr", "parent", "id", "sales", "child", "id", 1, 0, 0, "fk", "pk", false, false, false);

        assertThat(messages.call(new ThriftHiveMetastore.add_foreign_key_args(new AddForeignKeyRequest(List.of(key))))
                        .targets())
                .containsExactly(new Target("hive", "sales", "child", true), new Target("hive", "hr", "parent", false));
    }

    @ParameterizedTest
    @CsvSource({
        "SHARED_READ,SELECT,false",
        "SHARED_READ,UNSET,false",
        "SHARED_READ,INSERT,true",
        "SHARED_WRITE,SELECT,true",
        "EXCLUSIVE,NO_TXN,true"
    })
    void aLockIsJudgedByItsComponents(LockType type, DataOperationType operation, boolean writes) throws Exception {
        LockComponent component = new LockComponent(type, LockLevel.DB, "sales");
        component.setOperationType(operation);

        assertThat(messages.call(new ThriftHiveMetastore.lock_args(new LockRequest(List.of(component), "u", "h")))
                        .writes())
                .isEqualTo(writes);
    }

    @Test
    void aCommitThatSetsATableParameterByIdIsAnUnnamedWrite() throws Exception {
        CommitTxnRequest commit = new CommitTxnRequest(5);
        assertThat(messages.call(new ThriftHiveMetastore.commit_txn_args(commit))
                        .writes())
                .isFalse();

        commit.setKeyValue(new CommitTxnKeyValue(1, "_meta.k", "v"));
        assertThat(messages.call(new ThriftHiveMetastore.commit_txn_args(commit))
                        .writesUnnamed())
                .isTrue();
    }

    @Test
    void aRepeatedOrMistypedNameIsRefused() {
        assertThatThrownBy(() -> messages.call(
                        "drop_database",
                        new Struct().text(1, "open").text(1, "secret").bytes()))
                .hasMessage("field name of drop_database_args is given twice");
        assertThatThrownBy(() ->
                        messages.call("drop_database", new Struct().i32(1, 7).bytes()))
                .hasMessage("field name of drop_database_args has the wrong type");
    }

    @Test
    void aNameCannotHideInAListThatLiesAboutItsElements() {
        byte[] smuggled =
                Bytes.concat(new byte[] {0, 0}, new Struct().text(2, "secret").bytes());
        Struct table =
                new Struct().text(2, "open").struct(7, new Struct().list(1, TType.STRING, Struct.string(smuggled)));

        assertThatThrownBy(() -> messages.call(
                        "create_table", new Struct().struct(1, table).bytes()))
                .hasMessage("field cols of StorageDescriptor has elements of the wrong type");
    }

    @Test
    void aUnionWithTwoFieldsIsRefused() {
        Struct parts = new Struct().list(1, TType.STRING).list(2, TType.STRUCT);

        assertThatThrownBy(() -> messages.call(
                        "drop_partitions_req",
                        new Struct().struct(1, new Struct().struct(3, parts)).bytes()))
                .hasMessage("RequestPartsSpec must have exactly one field set");
    }

    @Test
    void hive2sNumberingOfFieldsIsUnderstood() throws Exception {
        Struct request = new Struct()
                .i64(1, 5)
                .text(2, "sales")
                .text(3, "t")
                .list(4, TType.STRING, Struct.string("p=1".getBytes(UTF_8)));
        Struct shuffled = new Struct().i64(1, 5).text(3, "open").text(2, "secret");

        assertThat(messages.call(
                                "add_dynamic_partitions",
                                new Struct().struct(1, request).bytes())
                        .targets())
                .containsExactly(new Target("hive", "sales", "t", true));
        assertThatThrownBy(() -> messages.call(
                        "add_dynamic_partitions",
                        new Struct().struct(1, shuffled).bytes()))
                .hasMessageContaining("out of order");
        // Where later versions have the creation metadata, 2.3.10 has a catalog's name.
        assertThat(messages.call(
                                "create_table",
                                new Struct()
                                        .struct(1, new Struct().text(2, "sales").text(16, "hive"))
                                        .bytes())
                        .targets())
                .hasSize(1);
    }

    @Test
    void aUuidIsRefusedBecauseOlderMetastoresWouldReadItsBytesAsFields() {
        byte[] hidden = Arrays.copyOf(new Struct().text(1, "protected").bytes(), 16);
        byte[] open = new Struct().text(1, "main").bytes();
        byte[] arguments =
                Bytes.concat(Arrays.copyOf(open, open.length - 1), new byte[] {TType.UUID, 0, 99}, hidden, new byte[1]);

        assertThatThrownBy(() -> messages.call("drop_database", arguments))
                .isInstanceOf(CallRefusedException.class)
                .hasMessageContaining("UUID");
    }

    @Test
    void anOverlongNameIsRefusedBeforeItIsRead() {
        assertThatThrownBy(() -> messages.call(
                        "get_database", new Struct().text(1, "x".repeat(1025)).bytes()))
                .hasMessage("field name of get_database_args is longer than 1024 bytes");
    }

    @Test
    void aNameThatGrowsPastTheLimitInLowerCaseIsRefused() {
        // U+0130 takes two bytes, and three in lower case.
        assertThatThrownBy(() -> messages.call(
                        "get_database",
                        new Struct().text(1, "\u0130".repeat(500)).bytes()))
                .hasMessage("field name of get_database_args is longer than 1024 bytes");
    }

    @Test
    void aNameThatTrimmingWouldHideIsRefused() {
        GetTableRequest request = new GetTableRequest("sales", "t");
        request.setValidWriteIdList("7$hr. :5:3::");

        assertThatThrownBy(() -> messages.call(new ThriftHiveMetastore.get_table_req_args(request)))
                .hasMessage("it names other objects once its names are trimmed");
    }

    @Test
    void dotsAreReadAsHiveReadsThemOrRefused() throws Exception {
        assertThat(messages.call(new ThriftHiveMetastore.get_fields_args("sales", "secret.x_public"))
                        .targets())
                .containsExactly(new Target("hive", "sales", "secret", false));
        assertThatThrownBy(() -> messages.call(new ThriftHiveMetastore.get_valid_write_ids_args(
                        new GetValidWriteIdsRequest(List.of("hr.main.x")))))
                .hasMessageContaining("is not database.table");
    }
}
