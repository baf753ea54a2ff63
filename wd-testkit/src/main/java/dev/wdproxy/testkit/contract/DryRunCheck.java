package dev.wdproxy.testkit.contract;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** {@code wd check} may run beside a live wd, so the plugin must start nothing and create nothing under it. */
final class DryRunCheck {
    private static final String WHEN = "under `wd check`";

    private DryRunCheck() {}

    static void run(PluginContract contract, Findings findings) throws Exception {
        Traffic traffic = new Traffic(contract);
        // What the JDK or a library starts once in a process is no leak.
        try (Rig warmUp = Rig.of(contract, traffic).install()) {
            warmUp.proxy.check();
        }
        try (Rig rig = Rig.of(contract, traffic)) {
            Leaks leaks = new Leaks(rig, contract.grace());
            leaks.track(() -> rig.install().proxy.check());
            leaks.reportThreads(findings, WHEN);
            leaks.reportResources(findings, WHEN);
            Path home = rig.proxy.home();
            try (Stream<Path> created = Files.walk(home)) {
                created.skip(1).forEach(path -> findings.add("creates " + home.relativize(path) + " " + WHEN));
            }
        }
    }
}
