package dev.wdproxy.testkit.contract;

import dev.wdproxy.spi.operation.Action;
import dev.wdproxy.spi.operation.Role;
import dev.wdproxy.spi.operation.Shape;
import dev.wdproxy.testkit.contract.Effect.Extent;
import dev.wdproxy.testkit.contract.Value.Scalar;
import dev.wdproxy.testkit.contract.Value.Struct;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.metastore.api.GetProjectionsSpec;
import org.apache.thrift.TException;

/** The methods that carry one action are all refused or all let through, and what they share is changed in all or none. */
final class VariantCheck {
    private VariantCheck() {}

    static void run(PluginContract contract, Findings findings) throws TException {
        Traffic traffic = new Traffic(contract);
        Map<List<Object>, List<Effect>> groups = new LinkedHashMap<>();
        for (Effect effect : Effect.of(
                contract,
                traffic,
                traffic.requests().stream().map(VariantCheck::askingForAll).toList())) {
            // A call that the rest of the chain refuses anyway says nothing about this plugin.
            if (effect.without().forwarded().isPresent()) {
                Request request = effect.request();
                groups.computeIfAbsent(List.of(request.operation().action(), request.names()), key -> new ArrayList<>())
                        .add(effect);
            }
        }
        Map<Action, String> allowed = contract.variantsThatDiffer();
        Set<Action> differing = EnumSet.noneOf(Action.class);
        for (List<Effect> variants : groups.values()) {
            Action action = variants.get(0).request().operation().action();
            for (String difference : differences(variants)) {
                differing.add(action);
                if (!allowed.containsKey(action)) {
                    findings.add(difference + " (" + action + ")");
                }
            }
        }
        new TreeMap<>(allowed).forEach((action, reason) -> {
            if (!differing.contains(action)) {
                findings.add("treats the variants of " + action + " alike; take it out of variantsThatDiffer()");
            } else if (reason.isBlank()) {
                findings.add("needs a reason for " + action + " in variantsThatDiffer()");
            }
        });
    }

    /** Some variants of a listing take no pattern or choice of tables' fields, and all must ask the same question. */
    private static Request askingForAll(Request request) {
        Struct arguments = request.arguments();
        if (request.operation().action() == Action.GET_TABLES) {
            Shape choice = Shape.of(GetProjectionsSpec.class);
            arguments = arguments.mapStructs(
                    struct -> choice.equals(struct.shape()) ? struct.keeping(id -> false) : struct);
        }
        return request.with(arguments.map(value -> value instanceof Scalar text
                        && (text.role() == Role.DATABASE_PATTERN || text.role() == Role.TABLE_PATTERN)
                ? text.with("*")
                : value));
    }

    private static List<String> differences(List<Effect> variants) {
        List<Effect> refused = variants.stream().filter(Effect::isRefusal).toList();
        List<Effect> passed =
                variants.stream().filter(effect -> !effect.isRefusal()).toList();
        List<String> found = new ArrayList<>();
        if (!refused.isEmpty() && !passed.isEmpty()) {
            found.add("refuses " + methods(refused) + " but lets " + methods(passed) + " through");
        }
        unevenChange(passed, Effect::changesToCall, "calls of").ifPresent(found::add);
        unevenChange(passed, Effect::changesToReply, "replies to").ifPresent(found::add);
        return found;
    }

    /** Only the outermost struct is named: those within it differ for the same reason. */
    private static Optional<String> unevenChange(
            List<Effect> variants, Function<Effect, Map<String, Extent>> changesOf, String where) {
        Map<String, TreeMap<Extent, List<Effect>>> parts = new LinkedHashMap<>();
        for (Effect variant : variants) {
            changesOf
                    .apply(variant)
                    .forEach((part, extent) -> parts.computeIfAbsent(part, key -> new TreeMap<>())
                            .computeIfAbsent(extent, key -> new ArrayList<>())
                            .add(variant));
        }
        return parts.entrySet().stream()
                .filter(part -> part.getValue().size() > 1)
                .findFirst()
                .map(part -> {
                    var most = part.getValue().lastEntry();
                    var least = part.getValue().firstEntry();
                    return "changes " + part.getKey() + " in " + where + " " + methods(most.getValue())
                            + (least.getKey() == Extent.NONE ? " but not in " : " but only some of them in ") + where
                            + " " + methods(least.getValue());
                });
    }

    private static String methods(List<Effect> variants) {
        return variants.stream()
                .map(effect -> "`" + effect.request().operation() + "`")
                .collect(Collectors.joining(", "));
    }
}
