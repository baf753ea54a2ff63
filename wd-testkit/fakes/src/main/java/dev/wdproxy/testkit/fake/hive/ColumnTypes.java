package dev.wdproxy.testkit.fake.hive;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.InvalidOperationException;
import org.apache.hadoop.hive.metastore.api.Table;

/** Which column types Hive knows, and which it lets a column change to. Only the outermost type counts. */
final class ColumnTypes {
    /** From narrow to wide. */
    private static final List<String> NUMBERS =
            List.of("tinyint", "smallint", "int", "bigint", "decimal", "float", "double");

    private static final Set<String> TEXT = Set.of("string", "varchar", "char");
    private static final Set<String> TIME = Set.of("date", "datetime", "timestamp");
    private static final Set<String> OTHER = Set.of("void", "boolean", "binary", "array", "map", "struct", "uniontype");

    private ColumnTypes() {}

    static Optional<String> firstUnknown(Table table) {
        return Names.orEmpty(table.isSetSd() ? table.getSd().getCols() : null).stream()
                .map(column -> String.valueOf(column.getType()))
                .filter(type -> !type.equals("<derived from deserializer>"))
                .filter(type ->
                        Stream.of(NUMBERS, TEXT, TIME, OTHER).noneMatch(known -> known.contains(outermost(type))))
                .findFirst();
    }

    /** Columns are compared by position. */
    static void checkChange(Table before, Table after) throws InvalidOperationException {
        List<FieldSchema> from = before.getSd().getCols();
        List<FieldSchema> to = after.getSd().getCols();
        String incompatible = IntStream.range(0, Math.min(from.size(), to.size()))
                .filter(i -> !mayBecome(from.get(i).getType(), to.get(i).getType()))
                .mapToObj(i -> to.get(i).getName())
                .collect(Collectors.joining(","));
        if (!incompatible.isEmpty() && !before.getTableType().equals("VIRTUAL_VIEW")) {
            throw new InvalidOperationException("The following columns have types incompatible with the existing"
                    + " columns in their respective positions :\n" + incompatible);
        }
    }

    private static boolean mayBecome(String oldType, String newType) {
        String from = outermost(oldType);
        String to = outermost(newType);
        if (from.equals(to) || from.equals("void")) {
            return true;
        }
        if (NUMBERS.contains(from) && NUMBERS.contains(to)) {
            return NUMBERS.indexOf(from) < NUMBERS.indexOf(to);
        }
        return TEXT.contains(to) ? !OTHER.contains(from) : TEXT.contains(from) && to.equals("double");
    }

    private static String outermost(String type) {
        return Names.normal(type).replaceFirst("(?s)\\W.*", "");
    }
}
