package dev.wdproxy.spi.operation;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.thrift.protocol.TType;
import org.jspecify.annotations.Nullable;

/** Gives fields their roles, from {@code roles.txt}. */
final class Roles {
    private final Map<String, Role> roles = new HashMap<>();
    private final Set<String> second = new HashSet<>();
    private final Set<String> referenced = new HashSet<>();

    Roles() {
        for (List<String> row : TableFile.rows("roles.txt")) {
            List<String> fields = row.subList(1, row.size());
            switch (row.get(0)) {
                case "second" -> second.addAll(fields);
                case "referenced" -> referenced.addAll(fields);
                default -> fields.forEach(field -> roles.put(field, Role.valueOf(row.get(0))));
            }
        }
    }

    Field field(String struct, short id, String name, ValueType type) {
        String qualified = struct + "." + name;
        Role role = roles.containsKey(qualified) ? roles.get(qualified) : bySpelling(name, type);
        boolean isReferenced = referenced.contains(name) || referenced.contains(qualified);
        return new Field(id, name, type, role, second.contains(name), isReferenced);
    }

    /** {@code db}, {@code table} and {@code catalog} are sometimes whole structs, so the type has a say. */
    private @Nullable Role bySpelling(String name, ValueType type) {
        Role role = roles.get(name);
        byte wire = type.isSequence() ? type.element().wire() : type.wire();
        return wire == TType.STRING || (role == Role.TRANSACTION && wire == TType.I64) ? role : null;
    }
}
