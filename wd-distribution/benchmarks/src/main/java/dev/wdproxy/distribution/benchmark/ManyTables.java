package dev.wdproxy.distribution.benchmark;

import static com.google.common.base.Preconditions.checkState;

import dev.wdproxy.distribution.harness.ThriftClient;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.metastore.api.TableMeta;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TType;

/** The canned backend's databases of any number of tables, of which a guard is to hide every tenth. */
final class ManyTables {
    static final String SHOWN = "daily_orders_.*[1-9]";
    static final String HIDDEN = "daily_orders_.*0";

    private static final Pattern DATABASE = Pattern.compile("(?:@hive#)?tables_(\\d+)");

    private ManyTables() {}

    /** The name of the database with so many tables, a multiple of ten. */
    static String database(int count) {
        return "tables_" + count;
    }

    /** Any other database has none. */
    static int count(String database) {
        Matcher name = DATABASE.matcher(database);
        return name.matches() ? Integer.parseInt(name.group(1)) : 0;
    }

    static List<String> names(int count) {
        return IntStream.range(0, count).mapToObj(ManyTables::name).toList();
    }

    static List<TableMeta> meta(int count) {
        return IntStream.range(0, count)
                .mapToObj(index -> meta(database(count), index))
                .toList();
    }

    /** Calls get_all_tables and get_table_meta, and checks each row as it arrives: all that are shown, and no other. */
    static void listGuarded(ThriftClient client, String prefix, int count) throws TException {
        String database = prefix + database(count);
        client.send_get_all_tables(database);
        check(client.getInputProtocol(), count, (in, index) -> expect(name(index), in.readString()));
        client.send_get_table_meta(database, "*", List.of());
        check(client.getInputProtocol(), count, (in, index) -> {
            TableMeta row = new TableMeta();
            row.read(in);
            expect(meta(database, index), row);
        });
    }

    private interface Row {
        void check(TProtocol in, int index) throws TException;
    }

    private static void check(TProtocol in, int count, Row row) throws TException {
        Reads.beginList(in, count - count / 10);
        for (int index = 0; index < count; index++) {
            if (index % 10 != 0) {
                row.check(in, index);
            }
        }
        checkState(in.readFieldBegin().type == TType.STOP, "The reply goes on after its list");
    }

    private static void expect(Object expected, Object found) {
        checkState(expected.equals(found), "Expected %s, got %s", expected, found);
    }

    private static String name(int index) {
        return "daily_orders_" + Catalog.value(index);
    }

    private static TableMeta meta(String database, int index) {
        TableMeta meta = new TableMeta(database, name(index), "EXTERNAL_TABLE");
        meta.setCatName("hive");
        return meta;
    }
}
