package dev.wdproxy.plugin.aliases;

import dev.wdproxy.spi.naming.HivePattern;
import dev.wdproxy.spi.naming.Naming;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One metastore's aliases. A database that really has an alias's name is shadowed by it. */
record Aliases(Map<String, String> byOwnName, Map<String, String> byAlias) implements Naming {
    @Override
    public Optional<String> ownName(String clientName) {
        return Optional.of(byAlias.getOrDefault(clientName, clientName));
    }

    @Override
    public List<String> clientNames(String ownName) {
        String alias = byOwnName.get(ownName);
        return byAlias.containsKey(ownName) ? List.of() : alias == null ? List.of(ownName) : List.of(ownName, alias);
    }

    @Override
    public Optional<HivePattern> ownPattern(HivePattern clientPattern) {
        List<String> alternatives = new ArrayList<>(clientPattern.alternatives());
        byOwnName.forEach((own, alias) -> {
            if (clientPattern.matches(alias) && !clientPattern.matches(own)) {
                alternatives.add(own);
            }
        });
        return Optional.of(new HivePattern(alternatives));
    }
}
