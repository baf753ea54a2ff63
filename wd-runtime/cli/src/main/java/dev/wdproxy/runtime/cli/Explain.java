package dev.wdproxy.runtime.cli;

import com.google.common.base.Splitter;
import com.google.common.net.InetAddresses;
import dev.wdproxy.runtime.DryRun;
import dev.wdproxy.runtime.diagnosis.Explanation;
import dev.wdproxy.runtime.diagnosis.Explanation.Answer;
import dev.wdproxy.runtime.diagnosis.Explanation.Verdict;
import dev.wdproxy.spi.Caller;
import dev.wdproxy.spi.Target;
import dev.wdproxy.spi.explain.Finding.Topic;
import dev.wdproxy.spi.naming.Names;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

@Command(
        name = "explain",
        description = "Says which metastore owns a name, whether it is visible and writable, and by which rules.")
final class Explain implements Callable<Integer> {
    @Mixin
    Installation installation = new Installation();

    @Mixin
    Output output = new Output();

    @Parameters(paramLabel = "DB[.TABLE]", description = "The name, as a client would write it.")
    String name = "";

    @Option(names = "--catalog", paramLabel = "NAME", description = "The catalog; hive unless given.")
    String catalog = Target.DEFAULT_CATALOG;

    @Option(names = "--user", paramLabel = "NAME", description = "Asks as this user, as if it were authenticated.")
    @Nullable
    String user;

    @Option(names = "--address", paramLabel = "IP", description = "Asks as a client at this address.")
    @Nullable
    String address;

    @Override
    public Integer call() throws DryRun.StateUnreadableException {
        Target asked = target();
        Caller caller = caller();
        try (DryRun run = installation.dryRun()) {
            Explanation explanation = Explanation.of(run.chainWithState(), caller, asked);
            int exitCode = explanation.settled() ? Exit.OK : Exit.UNREACHABLE;
            if (output.json) {
                return output.json(exitCode, List.of(), explanation);
            }
            print(explanation);
            return exitCode;
        }
    }

    private Caller caller() {
        if (address != null && !InetAddresses.isInetAddress(address)) {
            throw new ParameterException(output.command.commandLine(), Names.quoted(address) + " is not an IP address");
        }
        if (user != null && user.isBlank()) {
            throw new ParameterException(output.command.commandLine(), "--user takes a name");
        }
        Caller nameless = new Caller(
                Optional.empty(), List.of(), Optional.ofNullable(address).map(InetAddresses::forString));
        return user == null ? nameless : nameless.provenAs(user, new Caller.Proof("explain"));
    }

    private Target target() {
        List<String> parts =
                Splitter.on('.').splitToStream(name).map(Names::canonical).toList();
        if (parts.size() > 2 || !parts.stream().allMatch(Names::isPlain)) {
            throw new ParameterException(
                    output.command.commandLine(),
                    "expected DB or DB.TABLE, of letters, digits, _, - and /; found " + Names.quoted(name));
        }
        if (!Names.isPlain(Names.canonical(catalog))) {
            throw new ParameterException(
                    output.command.commandLine(), Names.quoted(catalog) + " is not a catalog's name");
        }
        return new Target(Names.canonical(catalog), parts.get(0), parts.size() == 2 ? parts.get(1) : null, false);
    }

    private void print(Explanation explanation) {
        output.line(explanation.name());
        if (explanation.owner() == null) {
            boolean unknown = explanation.owned().answer() == Answer.UNKNOWN;
            String word = unknown ? "unknown" : "no";
            section(
                    "Owner",
                    (unknown ? word : "none") + " (" + explanation.owned().reason() + ")",
                    Topic.OWNER,
                    explanation);
            section("Visible", word, Topic.VISIBLE, explanation);
            section("Writable", word, Topic.WRITABLE, explanation);
            return;
        }
        section("Owner", explanation.owner(), Topic.OWNER, explanation);
        section("Own name", String.valueOf(explanation.ownName()), Topic.OWN_NAME, explanation);
        section("Visible", text(explanation.visible()), Topic.VISIBLE, explanation);
        section("Writable", text(explanation.writable()), Topic.WRITABLE, explanation);
        output.line("  Exists:    " + text(explanation.exists()));
        if (explanation.exists().answer() == Answer.UNKNOWN
                && explanation.visible().answer() == Answer.YES) {
            output.line("Visible is by the guards alone: a filter hook can be asked only about a metastore's answer.");
        }
    }

    private void section(String label, String verdict, Topic topic, Explanation explanation) {
        output.line(String.format("  %-10s %s", label + ":", verdict));
        explanation.rules().stream()
                .filter(rule -> rule.topic() == topic)
                .forEach(rule -> output.line("      " + rule.location() + ": " + rule.text()));
    }

    private static String text(Verdict verdict) {
        return verdict.answer().name().toLowerCase(Locale.ROOT)
                + (verdict.reason() == null ? "" : " (" + verdict.reason() + ")");
    }
}
