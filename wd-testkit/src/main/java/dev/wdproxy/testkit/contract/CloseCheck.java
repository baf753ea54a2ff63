package dev.wdproxy.testkit.contract;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** After a start, calls, a reload and a stop, none of the plugin's threads or other resources is left. */
final class CloseCheck {
    private static final Pattern SERVICE_FAILURE = Pattern.compile("^ERROR The service of .* failed to (drain|close)");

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
            rig.recorder.closeFailures().forEach(rest::add);
            // The runtime only logs what a service throws.
            rig.proxy.log().stream()
                    .map(SERVICE_FAILURE::matcher)
                    .filter(Matcher::find)
                    .forEach(failure -> rest.add("throws from its service's " + failure.group(1) + "; see the log"));
            leaks.reportThreads(threads, "after close");
            leaks.reportResources(rest, "after close");
        }
    }
}
