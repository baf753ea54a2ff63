package dev.wdproxy.runtime.message;

import dev.wdproxy.spi.operation.Field;
import dev.wdproxy.spi.operation.Role;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.thrift.TException;

/** Finds {@code database.table} in the texts that hold it. */
final class QualifiedNames {
    // Heads db.t:5:3::, each such list in 7$db.t:5:3::$db.u:2:2::, and the keys or values of Hive 4's JSON snapshot.
    private static final Pattern IN_WRITE_IDS = Pattern.compile("(?<=^|[$\"])[^$\":.{},]++\\.[^$\":]++(?=[:\"]|$)");

    private QualifiedNames() {}

    static String visitOne(String text, Field field, NameVisitor visitor) throws TException {
        int tableDot = text.lastIndexOf('.');
        if (tableDot < 0) {
            return text;
        }
        // Hive reads three parts as catalog.database.table.
        int catalogDot = text.lastIndexOf('.', tableDot - 1);
        visitor.enter(field.referenced());
        String catalog =
                catalogDot < 0 ? "" : detail(Role.CATALOG, text.substring(0, catalogDot), field, visitor) + ".";
        String database = visitor.name(Role.DATABASE, field, text.substring(catalogDot + 1, tableDot));
        String table = detail(Role.TABLE, text.substring(tableDot + 1), field, visitor);
        visitor.leave();
        return catalog + database + "." + table;
    }

    static String visitWriteIds(String text, Field field, NameVisitor visitor) throws TException {
        Matcher names = IN_WRITE_IDS.matcher(text);
        StringBuilder changed = new StringBuilder();
        while (names.find()) {
            names.appendReplacement(changed, Matcher.quoteReplacement(visitOne(names.group(), field, visitor)));
        }
        return names.appendTail(changed).toString();
    }

    private static String detail(Role role, String text, Field field, NameVisitor visitor) throws TException {
        return visitor.wantsDetails() ? visitor.name(role, field, text) : text;
    }
}
