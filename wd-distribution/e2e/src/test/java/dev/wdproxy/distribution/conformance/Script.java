package dev.wdproxy.distribution.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An engine's statements, in cases that do not depend on each other. An indented line continues the one before.
 *
 * <pre>
 * == NAME [ENGINE] *    starts a case; for one engine only; part of "mvn verify"
 * [ENGINE] STATEMENT    for one engine only
 * ! STATEMENT           fails on the engine's own metastore
 * ? CONDITION           ends the statement that the last "@filters" began
 * &#64;write FILE => ROWS   rows are separated by " | "
 * &#64;delete FOLDER
 * &#64;again QUERY => ROWS  is run afterwards by another engine through wd, and directly on the owner
 * &#64;own QUERY => ROWS    only the latter, for what no other engine reads
 * </pre>
 *
 * $db is an empty database, $server and $client are warehouse folders, $dir is an empty folder outside them, and $unique
 * a name that no other run has.
 */
record Script(List<Case> cases) {
    private static final Pattern HEADING = Pattern.compile("== (.+?)(?: \\[(.+)])?( \\*)?");
    private static final Pattern RESTRICTED = Pattern.compile("\\[(\\S+)] (.+)");
    private static final Pattern DIRECTIVE = Pattern.compile("@(\\w+) (.+?)(?: =>(.*))?");
    private static final Pattern CREATED = Pattern.compile("CREATE [A-Z ]*(?:TABLE|VIEW) (?:ice\\.)?\\$db\\.(\\w+)");

    enum Kind {
        SUCCEEDS,
        FAILS,
        WRITE,
        DELETE,
        AGAIN,
        OWN
    }

    record Step(Kind kind, String text, List<String> rows) {
        boolean isQuery() {
            return text.startsWith("SELECT");
        }

        /** No metastore promises an order for these. */
        boolean isUnordered() {
            return isQuery() || text.matches("SHOW (TABLES|VIEWS|DATABASES|NAMESPACES|GRANT) .*");
        }

        boolean isRead() {
            return isQuery() || text.startsWith("SHOW") || text.startsWith("DESCRIBE");
        }
    }

    record Case(String name, boolean isRepresentative, List<Step> steps) {}

    static Script read(String file, String engine) throws IOException {
        String text = Resources.toString(Resources.getResource(Script.class, file), UTF_8);
        List<Case> cases = new ArrayList<>();
        List<Step> steps = new ArrayList<>();
        String filtered = null;
        for (String whole : text.replaceAll("\n +", " ").lines().toList()) {
            Matcher restricted = RESTRICTED.matcher(whole);
            String line = !restricted.matches() ? whole : restricted.group(1).equals(engine) ? restricted.group(2) : "";
            Matcher heading = HEADING.matcher(line);
            Matcher directive = DIRECTIVE.matcher(line);
            if (heading.matches()) {
                steps = new ArrayList<>();
                if (heading.group(2) == null || heading.group(2).equals(engine)) {
                    cases.add(new Case(heading.group(1), heading.group(3) != null, steps));
                }
            } else if (line.startsWith("@filters ")) {
                filtered = line.substring("@filters ".length());
            } else if (directive.matches()) {
                steps.add(directive(directive));
            } else if (line.startsWith("? ")) {
                steps.add(new Step(Kind.SUCCEEDS, filtered + line.substring(1), List.of()));
            } else if (line.startsWith("! ")) {
                steps.add(new Step(Kind.FAILS, line.substring(2), List.of()));
            } else if (!line.isEmpty() && !line.startsWith("--")) {
                steps.add(new Step(Kind.SUCCEEDS, line, List.of()));
            }
        }
        return new Script(cases);
    }

    /** The tables and views that it creates in $db. */
    List<String> tables() {
        return cases.stream()
                .flatMap(each -> each.steps().stream())
                .flatMap(step -> CREATED.matcher(step.text()).results())
                .map(match -> match.group(1))
                .distinct()
                .toList();
    }

    private static Step directive(Matcher line) {
        Kind kind = Kind.valueOf(line.group(1).toUpperCase(Locale.ROOT));
        String rows = line.group(3) == null ? "" : line.group(3);
        return new Step(
                kind,
                line.group(2),
                Splitter.on(" | ").trimResults().omitEmptyStrings().splitToList(rows));
    }
}
