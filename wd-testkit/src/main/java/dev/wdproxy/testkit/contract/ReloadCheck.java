package dev.wdproxy.testkit.contract;

import dev.wdproxy.runtime.config.ConfigurationException;
import dev.wdproxy.spi.operation.Action;
import dev.wdproxy.testkit.contract.Client.End;
import dev.wdproxy.testkit.contract.Client.Held;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reading the same configuration again changes nothing, for new calls or for those on the old chain. */
final class ReloadCheck {
    /** Each call in flight takes a connection and two threads. */
    private static final int HELD_AT_EACH_END = 24;

    private ReloadCheck() {}

    static void run(PluginContract contract, Findings findings) throws Exception {
        Traffic traffic = new Traffic(contract);
        List<Request> requests = traffic.requests();
        List<Observation> untouched = Rig.of(contract, traffic).installMuted().runOnce(requests);
        Comparison comparison;
        try (Rig rig = Rig.of(contract, traffic).install()) {
            Client client = rig.client();
            comparison = new Comparison(client, requests, text -> text);
            List<Request> revealing = mostRevealing(
                    Effect.of(requests.stream().map(comparison::plain).toList(), untouched));
            try {
                for (End end : End.values()) {
                    reloadUnder(revealing, end, rig, comparison);
                }
            } catch (ConfigurationException e) {
                findings.add("cannot be configured a second time: " + String.join("; ", e.problems()), e);
                return;
            }
            requests.forEach(request -> comparison.expect(request, client.call(request), "after a reload"));
        }
        try (Rig neverReloaded = Rig.of(contract, traffic).install()) {
            comparison.report(neverReloaded.client(), findings);
        }
    }

    /** One call for each action: first those that the plugin changes, then those that it refuses. */
    private static List<Request> mostRevealing(List<Effect> effects) {
        Set<Action> seen = EnumSet.noneOf(Action.class);
        return effects.stream()
                .sorted(Comparator.comparing(Effect::isNone).thenComparing(Effect::isRefusal))
                .map(Effect::request)
                .filter(request -> seen.add(request.operation().action()))
                .limit(HELD_AT_EACH_END)
                .toList();
    }

    private static void reloadUnder(List<Request> requests, End end, Rig rig, Comparison comparison) throws Exception {
        List<Client> clients = new ArrayList<>();
        while (clients.size() < requests.size()) {
            clients.add(rig.client());
        }
        Map<Request, Held> inFlight = new LinkedHashMap<>();
        try {
            for (Request request : requests) {
                Held held = clients.get(inFlight.size()).hold(request, end);
                inFlight.put(request, held);
                if (!held.settles()) {
                    break;
                }
            }
            rig.proxy.reload();
        } finally {
            // One by one, in the order that they began, so that only the reload sets them apart from plain calls.
            inFlight.forEach((request, held) ->
                    comparison.expect(request, held.finish(), "when it is in flight during a reload"));
        }
    }
}
