package dev.wdproxy.testkit.contract;

import dev.wdproxy.spi.naming.HivePattern;
import dev.wdproxy.spi.naming.Naming;
import java.util.List;
import java.util.Optional;

/** A second name for the author's database. It is not listed, so that listings stay as they are. */
record Alias(String database) implements Naming {
    static final String NAME = "contract_alias";

    @Override
    public Optional<String> ownName(String clientName) {
        return Optional.of(clientName.equals(NAME) ? database : clientName);
    }

    @Override
    public List<String> clientNames(String ownName) {
        return List.of(ownName);
    }

    @Override
    public Optional<HivePattern> ownPattern(HivePattern clientPattern) {
        return Optional.of(clientPattern);
    }
}
