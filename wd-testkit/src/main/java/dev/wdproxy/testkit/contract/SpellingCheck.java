package dev.wdproxy.testkit.contract;

import dev.wdproxy.spi.operation.Role;
import dev.wdproxy.spi.operation.Trait;
import dev.wdproxy.testkit.contract.Value.Scalar;
import dev.wdproxy.testkit.contract.Value.Struct;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.thrift.TException;

/** A call has the same result however the client spells a name. */
final class SpellingCheck {
    private static final String MARKER = "@hive#";
    private static final Set<Role> NAMES =
            EnumSet.of(Role.DATABASE, Role.TABLE, Role.DATABASE_PATTERN, Role.TABLE_PATTERN);
    private static final Set<Role> MARKABLE = EnumSet.of(Role.DATABASE, Role.DATABASE_PATTERN);

    private SpellingCheck() {}

    static void run(PluginContract contract, Findings findings) throws TException {
        Traffic traffic = new Traffic(contract);
        List<Request> requests = traffic.aimed();
        UnaryOperator<String> normal = text -> text.toLowerCase(Locale.ROOT)
                .replace(MARKER, "")
                .replace(" ", "")
                .replace(Alias.NAME, contract.database());
        try (Rig rig = Rig.of(contract, traffic).install()) {
            Client client = rig.client();
            Comparison comparison = new Comparison(client, requests, normal);
            for (Request plain : requests) {
                spellings(plain, traffic).forEach((how, spelled) -> {
                    if (!spelled.equals(plain.arguments())) {
                        comparison.expect(plain, client.call(plain.with(spelled)), how);
                    }
                });
            }
            comparison.report(client, findings);
        }
    }

    private static Map<String, Struct> spellings(Request plain, Traffic traffic) {
        Struct arguments = plain.arguments();
        UnaryOperator<String> upper = name -> name.toUpperCase(Locale.ROOT);
        Map<String, Struct> spellings = new LinkedHashMap<>();
        if (!plain.operation().is(Trait.SPANNING)) {
            spellings.put("under an alias", traffic.underAlias(plain).arguments());
        }
        spellings.put("in upper case", arguments.map(respell(NAMES, upper)));
        spellings.put("with padded names", arguments.map(respell(NAMES, name -> " " + name + " ")));
        // Clients mark only the flat arguments; a struct has a field for the catalog.
        spellings.put("with a catalog marker", arguments.mapFields(respell(MARKABLE, name -> MARKER + name)));
        return spellings;
    }

    private static UnaryOperator<Value> respell(Set<Role> roles, UnaryOperator<String> spelling) {
        return value -> value instanceof Scalar name && name.role() != null && roles.contains(name.role())
                ? name.with(spelling.apply(name.bytes()))
                : value;
    }
}
