package dev.wdproxy.testkit.contract;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.thrift.TException;

/** The plugin acts on some call, unless its author says that it only observes, or it serves instead of intercepting. */
final class ActivityCheck {
    private ActivityCheck() {}

    static void run(PluginContract contract, Findings findings) throws TException {
        Traffic traffic = new Traffic(contract);
        List<Request> requests = new ArrayList<>(traffic.requests());
        traffic.aimed().forEach(request -> requests.add(traffic.underAlias(request)));
        Rig rig = Rig.of(contract, traffic).install();
        Optional<String> act =
                Effect.of(
                                rig.runOnce(requests),
                                Rig.of(contract, traffic).installMuted().runOnce(requests))
                        .stream()
                        .filter(effect -> !effect.isNone())
                        .map(effect -> "acts on " + effect.request())
                        .findFirst()
                        .or(() -> rig.recorder.dialled()
                                ? Optional.of("opens the metastore's connections")
                                : Optional.empty());
        boolean serves = rig.recorder.serves() || !contract.plugin().commands().isEmpty();
        if (act.isEmpty() && serves && !rig.recorder.intercepts()) {
            return;
        }
        if (!contract.onlyObserves() && act.isEmpty()) {
            findings.add("did nothing to any call, so the other checks prove little. Make it act on "
                    + contract.database() + "." + contract.table()
                    + " with configuration(), metastoreKeys() or prepare(), or override onlyObserves()");
        } else if (contract.onlyObserves() && act.isPresent()) {
            findings.add("is said to only observe, but " + act.get());
        } else if (contract.onlyObserves() && !rig.recorder.intercepts()) {
            findings.add("is said to observe, but registers no interceptor under this configuration");
        }
    }
}
