package dev.wdproxy.testkit.contract;

import dev.wdproxy.spi.Outcome;
import dev.wdproxy.spi.Target;
import dev.wdproxy.spi.operation.Kind;
import dev.wdproxy.spi.operation.Operation;
import dev.wdproxy.spi.operation.Role;
import dev.wdproxy.testkit.contract.Value.Scalar;
import dev.wdproxy.testkit.contract.Value.Struct;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/**
 * The observed result of one call.
 *
 * @param failure what the chain threw; null if it answered
 * @param reply what the client got; empty if that was an error
 * @param arrivals the calls that reached the end of the chain, including side calls
 */
record Observation(Request request, @Nullable TException failure, Struct reply, List<Arrival> arrivals) {
    /** The call itself as it came out of the chain, in whichever variant. */
    Optional<Arrival> forwarded() {
        return arrivals.stream()
                .filter(arrival ->
                        arrival.operation().action() == request.operation().action())
                .filter(arrival -> arrival.metastore().equals(Rig.METASTORE))
                .reduce((first, last) -> last);
    }

    String outcome() {
        if (failure == null) {
            return "an answer";
        }
        return switch (Outcome.of(failure)) {
            case REFUSED -> "a refusal";
            case FAILED -> "a failure";
            case ANSWERED, DECLARED_EXCEPTION -> failure.getClass().getSimpleName();
        };
    }

    /** Every comparable value, by its path. */
    Map<String, String> facts() {
        Map<String, String> facts = new LinkedHashMap<>();
        facts.put("the outcome", outcome());
        // A cache may answer a read at one time and pass it on at another.
        if (request.operation().kind() != Kind.READ) {
            facts.put(
                    "what is forwarded",
                    forwarded().map(call -> call.operation().name()).orElse("nothing"));
        }
        forwarded().ifPresent(call -> addScalars("call", call.arguments(), facts));
        addScalars("reply", reply, facts);
        return facts;
    }

    private static void addScalars(String root, Struct struct, Map<String, String> facts) {
        struct.walk(root, (path, value) -> {
            // Naming the default catalog is the same as naming none.
            if (value instanceof Scalar scalar
                    && !(scalar.role() == Role.CATALOG && scalar.bytes().equals(Target.DEFAULT_CATALOG))) {
                facts.put(path, "'" + scalar + "'");
            }
        });
    }

    /** True if the outcome, the reply and the forwarded call are all equal. */
    boolean isSameAs(Observation other) {
        return outcome().equals(other.outcome())
                && reply.equals(other.reply)
                && forwarded().equals(other.forwarded());
    }

    /** A call that has passed every plugin. */
    record Arrival(String metastore, String endpoint, Operation operation, Struct arguments) {}
}
