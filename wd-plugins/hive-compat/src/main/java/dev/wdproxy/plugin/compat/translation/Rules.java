package dev.wdproxy.plugin.compat.translation;

import dev.wdproxy.spi.operation.HiveVersion;
import dev.wdproxy.spi.operation.Operation;
import dev.wdproxy.spi.operation.Operations;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Which translations apply to which methods on which versions. Those of one method run in the order of their declaration. */
public final class Rules {
    private final List<Rule> all = new ArrayList<>();
    private final Map<Operation, List<Rule>> byOperation = new ConcurrentHashMap<>();

    public Selection on(String... methods) {
        return on(Stream.of(methods).map(Operations::named).collect(Collectors.toSet())::contains);
    }

    public Selection on(Predicate<Operation> operations) {
        return new Selection(operations);
    }

    List<Rule> of(Operation operation) {
        return byOperation.computeIfAbsent(
                operation,
                key -> all.stream().filter(rule -> rule.operations().test(key)).toList());
    }

    record Rule(
            Predicate<Operation> operations, BiPredicate<Operation, HiveVersion> applies, Translation translation) {}

    /** Some methods, about to be given a rule. */
    public final class Selection {
        private final Predicate<Operation> operations;

        private Selection(Predicate<Operation> operations) {
            this.operations = operations;
        }

        /** For the versions that lack the method. */
        public void whereMissing(Translation translation) {
            all.add(new Rule(operations, (operation, version) -> !operation.existsIn(version), translation));
        }

        public void before(HiveVersion limit, Translation translation) {
            all.add(new Rule(operations, (operation, version) -> !version.isAtLeast(limit), translation));
        }

        public void since(HiveVersion first, Translation translation) {
            all.add(new Rule(operations, (operation, version) -> version.isAtLeast(first), translation));
        }

        /** Refuses a request that uses fields which earlier versions would skip without a word. */
        public void refusingBefore(HiveVersion limit, String... fields) {
            before(limit, (call, server) -> {
                server.refuseIfUsed(Fields.request(call), fields);
                return server.send(call);
            });
        }
    }
}
