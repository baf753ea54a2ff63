package dev.wdproxy.testkit.contract;

import dev.wdproxy.spi.operation.Kind;
import dev.wdproxy.spi.operation.Role;
import dev.wdproxy.testkit.contract.Value.Scalar;
import dev.wdproxy.testkit.contract.Value.Struct;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TType;

/** What the plugin did to one call: how it ended with the plugin, and how without. */
record Effect(Observation with, Observation without) {
    static List<Effect> of(PluginContract contract, Traffic traffic, List<Request> requests) throws TException {
        return of(
                Rig.of(contract, traffic).install().runOnce(requests),
                Rig.of(contract, traffic).installMuted().runOnce(requests));
    }

    static List<Effect> of(List<Observation> with, List<Observation> without) {
        return IntStream.range(0, with.size())
                .mapToObj(i -> new Effect(with.get(i), without.get(i)))
                .toList();
    }

    Request request() {
        return with.request();
    }

    boolean isNone() {
        return with.isSameAs(without);
    }

    /** "Not found" is an empty list in some methods, and a write may be dropped in silence. Both count. */
    boolean isRefusal() {
        if (with.failure() != null) {
            return !with.outcome().equals(without.outcome()) || with.forwarded().isEmpty();
        }
        return with.forwarded().isEmpty() && (request().operation().kind() != Kind.READ || holdsNoText(with.reply()));
    }

    private static boolean holdsNoText(Struct reply) {
        List<Value> texts = new ArrayList<>();
        reply.walk("", (path, value) -> {
            if (value.type() == TType.STRING) {
                texts.add(value);
            }
        });
        return texts.isEmpty();
    }

    /** For each type of struct in the call, how many were changed when they reached the metastore. */
    Map<String, Extent> changesToCall() {
        Map<String, Extent> changes = new LinkedHashMap<>();
        with.forwarded()
                .ifPresent(actual -> without.forwarded().ifPresent(plain -> {
                    Map<String, Set<Struct>> forwarded = actual.arguments().structs();
                    plain.arguments().structs().forEach((name, structs) -> {
                        // Another variant may have no place for it.
                        if (forwarded.containsKey(name) || actual.operation() == plain.operation()) {
                            changes.put("`" + name + "`", Extent.of(structs, forwarded.getOrDefault(name, Set.of())));
                        }
                    });
                }));
        return changes;
    }

    /** For each type of struct or name in the reply, how many were changed when they reached the client. */
    Map<String, Extent> changesToReply() {
        Map<String, Extent> changes = new LinkedHashMap<>();
        if (with.failure() == null) {
            Map<String, Set<Struct>> answered = with.reply().structs();
            without.reply()
                    .structs()
                    .forEach((name, structs) ->
                            changes.put("`" + name + "`", Extent.of(structs, answered.getOrDefault(name, Set.of()))));
            for (Role role : List.of(Role.DATABASE, Role.TABLE)) {
                Set<Value> names = names(without.reply(), role);
                if (!names.isEmpty()) {
                    changes.put(
                            "the " + role.name().toLowerCase(Locale.ROOT) + " names",
                            Extent.of(names, names(with.reply(), role)));
                }
            }
        }
        return changes;
    }

    private static Set<Value> names(Struct reply, Role role) {
        Set<Value> names = new HashSet<>();
        reply.walk("", (path, value) -> {
            if (value instanceof Scalar scalar && scalar.role() == role) {
                names.add(scalar);
            }
        });
        return names;
    }

    /** How many of a message's values of one kind were changed. */
    enum Extent {
        NONE,
        SOME,
        ALL;

        static Extent of(Set<? extends Value> before, Set<? extends Value> after) {
            return before.equals(after) ? NONE : Collections.disjoint(before, after) ? ALL : SOME;
        }
    }
}
