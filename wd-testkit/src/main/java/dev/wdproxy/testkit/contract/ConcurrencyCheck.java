package dev.wdproxy.testkit.contract;

import dev.wdproxy.testkit.Threads;
import dev.wdproxy.testkit.contract.Client.End;
import dev.wdproxy.testkit.contract.Client.Held;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Future;

/** A call ends the same whatever else is in flight. */
final class ConcurrencyCheck {
    private static final String CIRCUMSTANCE = "beside other calls";
    private static final int CLIENTS = 3;

    private ConcurrencyCheck() {}

    static void run(PluginContract contract, Findings findings) throws Exception {
        Traffic traffic = new Traffic(contract);
        List<Request> requests = traffic.requests();
        try (Rig rig = Rig.of(contract, traffic).install()) {
            Client client = rig.client();
            Comparison comparison = new Comparison(client, requests, text -> text);
            interleave(rig, requests, comparison);
            race(rig, requests, comparison);
            comparison.report(client, findings);
        }
    }

    /** Holds two calls of each method in the plugin at once, which reliably finds per-call state kept in a field. */
    private static void interleave(Rig rig, List<Request> pairs, Comparison comparison) throws Exception {
        Client one = rig.client();
        Client other = rig.client();
        boolean overlaps = true;
        for (int i = 0; i < pairs.size() && overlaps; i += 2) {
            Held first = one.hold(pairs.get(i), End.BEHIND_PLUGINS);
            overlaps = first.settles();
            Held second = other.hold(pairs.get(i + 1), End.BEHIND_PLUGINS);
            overlaps &= second.settles();
            first.release();
            second.release();
            comparison.expect(pairs.get(i), first.finish(), CIRCUMSTANCE);
            comparison.expect(pairs.get(i + 1), second.finish(), CIRCUMSTANCE);
        }
    }

    /** Gives narrower races a chance to show. */
    private static void race(Rig rig, List<Request> requests, Comparison comparison) throws Exception {
        List<Future<?>> racers = new ArrayList<>();
        for (int seed = 0; seed < CLIENTS; seed++) {
            Client client = rig.client();
            List<Request> shuffled = new ArrayList<>(requests);
            Collections.shuffle(shuffled, new Random(seed));
            racers.add(Threads.start(() -> {
                shuffled.forEach(request -> comparison.expect(request, client.call(request), CIRCUMSTANCE));
                return shuffled;
            }));
        }
        for (Future<?> racer : racers) {
            racer.get();
        }
    }
}
