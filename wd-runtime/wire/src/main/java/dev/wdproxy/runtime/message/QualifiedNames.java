package dev.wdproxy.runtime.message;

import dev.wdproxy.spi.operation.Field;
import dev.wdproxy.spi.operation.Role;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.thrift.TException;

/** Finds {@code database.table} in qualified names and write-id lists. */
final class QualifiedNames {
    // Matches db.t in a write-id list (db.t:5:3::), in each list of 7$db.t:5:3::$db.u:2:2::, and in the keys or values
    // of Hive 4's JSON snapshot.
    private static final Pattern IN_WRITE_IDS = Pattern.compile("(?<=^|[$\"])[^$\":.{},]++\\.[^$\":]++(?=[:\"]|$)");

    private QualifiedNames() {}

    static String visitOne(String text, Field field, NameVisitor visitor) throws TException {
        int dot = text.indexOf('.');
        if (dot < 0) {
            return text;
        }
        if (dot != text.lastIndexOf('.')) {
            visitor.ambiguous(field, text);
        }
        visitor.enter(field.referenced());
        String database = visitor.name(Role.DATABASE, field, text.substring(0, dot));
        String table = text.substring(dot + 1);
        String name =
                database + "." + (visitor.wantsTablesAndCatalogs() ? visitor.name(Role.TABLE, field, table) : table);
        visitor.leave();
        return name;
    }

    static String visitWriteIds(String text, Field field, NameVisitor visitor) throws TException {
        Matcher names = IN_WRITE_IDS.matcher(text);
        StringBuilder changed = new StringBuilder();
        while (names.find()) {
            names.appendReplacement(changed, Matcher.quoteReplacement(visitOne(names.group(), field, visitor)));
        }
        return names.appendTail(changed).toString();
    }
}
