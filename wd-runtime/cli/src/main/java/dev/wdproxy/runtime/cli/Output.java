package dev.wdproxy.runtime.cli;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Prints a command's report, as lines of text or as one JSON object. */
final class Output {
    static final String JSON = "--json";

    @Option(names = JSON, description = "Prints one JSON object, for errors too.")
    boolean json;

    @Spec(Spec.Target.MIXEE)
    CommandSpec command = CommandSpec.create();

    /** Replaces control characters, so that text from a metastore or a file cannot control the terminal. */
    void line(String text) {
        command.commandLine().getOut().println(printable(text));
    }

    void warn(String text) {
        warn(command.commandLine(), text);
    }

    static void warn(CommandLine command, String text) {
        command.getErr().println("wd: warning: " + printable(text));
    }

    static String printable(String text) {
        return text.replaceAll("[\\p{Cc}\\u2028\\u2029]", "?");
    }

    /** Prints the report as JSON, and returns the exit code. */
    int json(int exitCode, List<String> errors, Object report) {
        return json(command.commandLine(), exitCode, errors, report);
    }

    static int json(CommandLine command, int exitCode, List<String> errors, Object report) {
        command.getOut().println(Json.of(exitCode, errors, report));
        return exitCode;
    }

    /** A class of its own, so that only {@code --json} pays for loading the mapper. */
    private static final class Json {
        static String of(int exitCode, List<String> errors, Object report) {
            ObjectMapper mapper = new ObjectMapper();
            ObjectNode root = mapper.createObjectNode().put("exitCode", exitCode);
            errors.forEach(root.putArray("errors")::add);
            ObjectNode fields = mapper.valueToTree(report);
            root.setAll(fields);
            return root.toPrettyString();
        }
    }
}
