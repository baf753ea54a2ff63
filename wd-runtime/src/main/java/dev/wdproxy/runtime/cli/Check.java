package dev.wdproxy.runtime.cli;

import dev.wdproxy.runtime.Proxy;
import java.io.PrintWriter;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(name = "check", description = "Validates the configuration, and prints the chain that it makes.")
final class Check implements Runnable {
    @Mixin
    Installation installation = new Installation();

    @Spec
    CommandSpec command = CommandSpec.create();

    @Override
    public void run() {
        Proxy.Checked checked = Proxy.check(installation.sources(), installation.plugins(), installation.home());
        PrintWriter out = command.commandLine().getOut();
        out.println("The configuration is valid. The chain, in order:");
        checked.chain().forEach(link -> out.println("  " + link));
        if (!checked.ignoredKeys().isEmpty()) {
            out.println("Keys with no meaning in wd, which are ignored: " + String.join(", ", checked.ignoredKeys()));
        }
    }
}
