package dev.wdproxy.testkit.contract;

import static java.util.Objects.requireNonNull;

import dev.wdproxy.spi.operation.Operation;
import dev.wdproxy.testkit.contract.Value.Scalar;
import dev.wdproxy.testkit.contract.Value.Struct;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TType;

/** A field that a newer or a vendor's Hive adds to a struct gets through, in both directions. */
final class UnknownFieldCheck {
    private static final short UNKNOWN_ID = 9999;
    private static final Scalar UNKNOWN_VALUE = new Scalar(TType.STRING, null, "from a newer Hive");

    private UnknownFieldCheck() {}

    static void run(PluginContract contract, Findings findings) throws TException {
        Traffic traffic = new Traffic(contract);
        List<Request> requests = traffic.requests().stream()
                .map(request -> request.with(extended(request.arguments())))
                .toList();
        Rig rig = Rig.of(contract, traffic).install().answer(UnknownFieldCheck::extended);
        for (Observation seen : rig.runOnce(requests)) {
            Request request = seen.request();
            seen.forwarded().ifPresent(forwarded -> {
                stripped(request.arguments(), forwarded.arguments())
                        .ifPresent(struct -> findings.add(loss(struct, "calls of", request.operation())));
                // The metastore answers the variant that it got, which may not be the client's.
                stripped(extended(traffic.result(forwarded.operation(), request.names())), seen.reply())
                        .ifPresent(struct -> findings.add(loss(struct, "replies to", request.operation())));
            });
        }
    }

    private static String loss(String struct, String where, Operation operation) {
        return "loses unknown fields of `" + struct + "` in " + where + " `" + operation + "`";
    }

    private static Struct extended(Struct message) {
        return message.mapFields(field -> field.map(value -> value instanceof Struct struct
                        && !requireNonNull(struct.shape()).isUnion()
                ? struct.with(UNKNOWN_ID, UNKNOWN_VALUE)
                : value));
    }

    /** The outermost kind of struct that is still there, but nowhere with the field. A plugin may add structs of its own. */
    private static Optional<String> stripped(Struct sent, Struct received) {
        Map<String, Set<Struct>> left = received.structs();
        return sent.structs().entrySet().stream()
                .filter(kind -> hasField(kind.getValue()))
                .map(Map.Entry::getKey)
                .filter(name -> left.containsKey(name) && !hasField(left.get(name)))
                .findFirst();
    }

    private static boolean hasField(Set<Struct> structs) {
        return structs.stream()
                .anyMatch(struct -> UNKNOWN_VALUE.equals(struct.fields().get(UNKNOWN_ID)));
    }
}
