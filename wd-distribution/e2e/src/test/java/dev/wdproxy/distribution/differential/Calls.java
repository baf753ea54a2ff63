package dev.wdproxy.distribution.differential;

import dev.wdproxy.distribution.differential.ReleaseStructs.Known;
import dev.wdproxy.spi.operation.Action;
import dev.wdproxy.spi.operation.Field;
import dev.wdproxy.spi.operation.HiveVersion;
import dev.wdproxy.spi.operation.Operation;
import dev.wdproxy.spi.operation.Role;
import dev.wdproxy.spi.operation.Shape;
import dev.wdproxy.spi.operation.Trait;
import dev.wdproxy.spi.operation.ValueType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import org.apache.thrift.protocol.TType;

/** Makes arguments for any method of the table: plausible ones about the objects of {@link Twin}, or with one fault. */
final class Calls {
    /** Optional by Thrift's rules, but a call is of little use without them. */
    private static final Set<String> WANTED =
            Set.of("names", "partitions", "partVals", "engine", "operationType", "policy");

    private final ReleaseStructs structs;
    private final HiveVersion version;
    private final Random random;

    private Operation operation;
    private String table;
    private String partition;

    Calls(ReleaseStructs structs, HiveVersion version, long seed) {
        this.structs = structs;
        this.version = version;
        random = new Random(seed);
    }

    Value plausible(Operation next) {
        operation = next;
        table = operation.is(Trait.CREATING) ? "made" + random.nextInt(9) : pick("orders", "orders", "customers");
        partition = pick("a", "b", "c" + random.nextInt(99));
        Value arguments = new Value(null, null);
        fill(arguments, operation.arguments(), new ArrayList<>());
        return arguments;
    }

    /** Names are what wd looks at, so they get most of the faults. */
    Value faulty(Operation next) {
        Value arguments = plausible(next);
        List<Value> all = arguments.descendants().filter(this::canBeSpoilt).toList();
        List<Value> names =
                all.stream().filter(value -> value.field.role() != null).toList();
        List<Value> victims = names.isEmpty() || random.nextInt(3) == 0 ? all : names;
        if (!victims.isEmpty()) {
            spoil(victims.get(random.nextInt(victims.size())));
        }
        return arguments;
    }

    /** Other catalogs are foreign to Hive 2, and an empty expression to Hive 2 and 3. */
    private boolean canBeSpoilt(Value value) {
        Role role = value.field.role();
        return !(role == Role.CATALOG && version == HiveVersion.V2_3)
                && !(role == Role.PARTITION_EXPRESSION && !version.isAtLeast(HiveVersion.V4_0_0));
    }

    private void spoil(Value value) {
        int choice = random.nextInt(value.wire() == TType.STRING && value.field.role() != null ? 7 : 3);
        value.present = choice != 0;
        if (choice == 1) {
            value.children.clear();
            value.text = "";
            value.number = 0;
        } else if (choice == 2) {
            value.text = value.text.replaceFirst("\\w+", "missing");
            value.number = -7;
        } else if (choice > 2) {
            respell(value, choice > 4);
        }
    }

    private void respell(Value name, boolean inCatalog) {
        Role role = name.field.role();
        String plain = name.text;
        boolean hasCatalogs = version != HiveVersion.V2_3;
        if (inCatalog && role == Role.CATALOG) {
            name.text = pick("other", "missing");
        } else if (inCatalog && (role == Role.DATABASE || role == Role.DATABASE_PATTERN)) {
            String marker = hasCatalogs ? pick("@hive#", "@other#", "@missing#") : "@hive#";
            String rest = hasCatalogs ? pick(plain, plain, plain, "", "!") : plain;
            name.text = marker + rest;
            if (!hasCatalogs || operation.action() == Action.LOCK) {
                name.canonical = rest.replace("!", "");
            }
        } else {
            name.text = pick(plain.toUpperCase(Locale.ROOT), " " + plain + (role == Role.WRITE_IDS ? "" : " "));
            if (role.namesObjects() || role == Role.DATABASE_PATTERN) {
                name.canonical = plain;
            }
        }
    }

    private void fill(Value struct, Shape shape, List<String> path) {
        List<Known> fields = structs.fields(shape);
        for (Known known : shape.isUnion() ? List.of(fields.get(random.nextInt(fields.size()))) : fields) {
            Field field = known.field();
            // A table holds its sources, which hold tables.
            if (!field.name().equals("sourceTables")) {
                path.add(field.name());
                Value value = value(field, field.type(), field.role(), path);
                path.remove(path.size() - 1);
                value.present = shape.isUnion() || isWanted(known);
                struct.children.add(value);
            }
        }
    }

    private boolean isWanted(Known known) {
        Role role = known.field().role();
        if (known.field().name().matches("locationUri|location")) {
            return !operation.is(Trait.CREATING) && operation.action() != Action.ADD_PARTITIONS;
        }
        if (role == Role.CATALOG) {
            return !known.optional() || random.nextInt(4) > 0;
        }
        return !known.optional()
                || role == Role.DATABASE
                || role == Role.TABLE
                || WANTED.contains(known.field().name())
                || random.nextInt(8) == 0;
    }

    private Value value(Field field, ValueType type, Role role, List<String> path) {
        Value value = new Value(field, type);
        switch (type.wire()) {
            case TType.STRING -> value.text = role == null ? text(path) : name(role);
            case TType.STRUCT -> fill(value, type.struct(), path);
            case TType.LIST, TType.SET -> {
                if (!staysEmpty(field)) {
                    value.children.add(value(field, type.element(), role, path));
                }
            }
            case TType.MAP -> {
                if (!staysEmpty(field)) {
                    value.children.add(value(field, type.key(), role, path));
                    value.children.add(value(field, type.element(), null, path));
                }
                if (field.name().equals("partitionSpecs")) {
                    value.children.get(0).text = "p";
                }
            }
            case TType.BOOL -> value.number = random.nextInt(2);
            default -> value.number = field.name().matches("max.+|limit") ? 100 : 1 + random.nextInt(2);
        }
        return value;
    }

    private boolean staysEmpty(Field field) {
        return field.name().matches("bucketCols|sortCols|skewed.*")
                || (field.name().equals("partitionKeys") && table.equals("customers"));
    }

    private String name(Role role) {
        String database = operation.action() == Action.CREATE_DATABASE ? table : "sales";
        return switch (role) {
            case DATABASE -> database;
            case TABLE -> table;
            case CATALOG -> "hive";
            case DATABASE_PATTERN -> pick("*", "sa*", "sales|default", "s.les");
            case TABLE_PATTERN -> pick("*", "ord*");
            case QUALIFIED_TABLE -> database + "." + table;
            case WRITE_IDS -> database + "." + table + ":1:" + Long.MAX_VALUE + "::";
            case TRANSACTION -> "1:" + Long.MAX_VALUE + "::";
            // A filter as text for Hive 4, and for the others the mere beginning of an object.
            case PARTITION_EXPRESSION -> version.isAtLeast(HiveVersion.V4_0_0) ? "p = '" + partition + "'" : "\1\1\1";
            default -> "x";
        };
    }

    /** What makes a call likely to succeed. Every location is within the twin's own folder. */
    private String text(List<String> path) {
        String field = path.get(path.size() - 1).toLowerCase(Locale.ROOT).replace("_", "");
        boolean inColumn = path.size() > 1 && path.get(path.size() - 2).matches("cols|partitionKeys");
        if (inColumn && field.equals("name")) {
            return path.contains("partitionKeys") ? "p" : "id";
        }
        if (inColumn && field.equals("type")) {
            return path.contains("partitionKeys") ? "string" : "int";
        }
        return switch (field) {
            case "values", "partvals", "partitionvals", "partitionspecs" -> partition;
            case "names", "partname", "partnames", "partitionname", "partitionnames" -> "p=" + partition;
            case "filter" -> "p = \"" + partition + "\"";
            case "colname", "colnames", "columnname", "pkcolumnname", "fkcolumnname" -> "id";
            case "coltype" -> "int";
            case "tabletype", "tbltypes" -> "EXTERNAL_TABLE";
            case "serializationlib" -> "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe";
            case "engine" -> "hive";
            case "pattern" -> "*";
            case "key" -> pick("hive.metastore.try.direct.sql", "hive.metastore.try.direct.sql.ddl", "x");
            case "value" -> "true";
            default ->
                field.contains("location")
                        ? "file:" + Twin.FOLDER + "/data/" + table + "/" + random.nextInt(1000)
                        : "x";
        };
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
