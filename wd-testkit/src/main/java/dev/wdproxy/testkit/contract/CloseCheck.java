package dev.wdproxy.testkit.contract;

import java.util.List;

/** After a start, calls, a reload and a stop, none of the plugin's threads, connections, files or MBeans is left. */
final class CloseCheck {
    private CloseCheck() {}

    static void run(PluginContract contract, Findings threads, Findings rest) throws Exception {
        Traffic traffic = new Traffic(contract);
        List<Request> requests = traffic.aimed();
        // What the JDK or a library starts once in a process is no leak.
        Rig.of(contract, traffic).install().runOnce(requests);
        try (Rig rig = Rig.of(contract, traffic)) {
            Leaks leaks = new Leaks(rig, contract.grace());
            leaks.track(() -> {
                Client client = rig.install().client();
                requests.forEach(client::call);
                rig.proxy.reload();
                requests.forEach(client::call);
                rig.proxy.stop();
                return rig;
            });
            rig.watch.closeFailures().forEach(rest::add);
            leaks.reportThreads(threads, "after close");
            leaks.reportResources(rest, "after close");
        }
    }
}
